/* For a partial link. It gathers the translator's code and constants, so that the firmware can report their size. */
SECTIONS {
    .text.translator : {
        tk_translator = .;
        *(.text .text.* .rodata .rodata.*)
        tk_translator_end = .;
    }
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
}
