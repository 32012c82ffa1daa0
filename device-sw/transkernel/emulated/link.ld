/* For Unicorn, not for a board. Its stores are 8 times faster where the M3's memory map forbids execution. */
MEMORY {
    CODE (rx) : ORIGIN = 0x00000000, LENGTH = 512K
    RAM (rw) : ORIGIN = 0xA0000000, LENGTH = 512K
}
ENTRY(_start)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > CODE
    .data : { *(.data .data.*) } > RAM
    .bss : { *(.bss .bss.* COMMON) } > RAM
    emulated_stack_end = ORIGIN(RAM) + LENGTH(RAM);
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
}
