/* Functions that tests call one by one. Each returns to `done`, which is a cold address. */
    .syntax unified
    .arm
    .macro function name
    .global \name
    .type \name, %function
\name:
    .endm

    function main
    function done
    udf #0

/* Jump tables: each gives 10, 11 or 12 for an r0 of 0, 1 or 2, and else 99. */
    .macro cases
7:  mov r0, #10
    bx lr
8:  mov r0, #11
    bx lr
9:  mov r0, #99
    bx lr
    .endm
6:  mov r0, #12
    bx lr

    function table_of_addresses
    cmp r0, #2
    ldrls pc, [pc, r0, lsl #2]
    b 9f
    .word 7f, 8f, 6b
    cases

    function table_of_branches
    cmp r0, #2
    addls pc, pc, r0, lsl #2
    b 9f
    b 7f
    b 8f
    b 6b
    cases

    function table_after_adr
    cmp r0, #3
    bcs 9f
    adr r1, 1f
    ldr pc, [r1, r0, lsl #2]
1:  .word 7f, 8f, 6b
    cases

    function table_of_offsets
    cmp r0, #2
    bhi 9f
    adr r1, 1f
    ldr r2, [r1, r0, lsl #2]
    add pc, r1, r2
1:  .word 7f - 1b, 8f - 1b, 6b - 1b
    cases

    function table_with_lifted_base
    adr r1, 1f
    b 2f
2:  cmp r0, #2
    bhi 9f
    ldr pc, [r1, r0, lsl #2]
1:  .word 7f, 8f, 6b
    cases

/* These only look like those. */
    function table_with_other_base
    adr r1, 3f
    b 2f
2:  cmp r0, #2
    bhi 9f
    ldr pc, [r1, r0, lsl #2]
    .word 9f, 9f, 9f
3:  .word 7f, 8f, 6b
    cases

    function table_entered_past_its_bound
    cmp r0, #2
    beq 2f
    cmp r0, #1
    bhi 9f
2:  adr r1, 1f
    ldr pc, [r1, r0, lsl #2]
1:  .word 7f, 8f, 6b
    cases

    function table_with_changed_index
    cmp r0, #2
    bhi 9f
    add r0, r0, #1
    ldr pc, [pc, r0, lsl #2]
    nop
    .word 9f, 7f, 8f, 6b
    cases

/* r0 turns of 15 instructions, with a call, a lookup, a return to a guest address and a helper; and 3 more. */
    function mixture
    push {r4, lr}
    mov r4, r0
1:  bl leaf
    adr r3, leaf
    blx r3
    adr lr, 2f
    b leaf
2:  uqadd8 r1, r1, r4
    svcmi #0
    subs r4, r4, #1
    bne 1b
    pop {r4, pc}
leaf:
    addcs r1, r1, r1, ror #3
    bx lr

/* Recurses r0 deep, with r1 in each frame, and calls the system at the bottom. Returns the sum of those words. */
    function nest
    push {r1, lr}
    subs r0, r0, #1
    svceq #0
    blne nest
    function nest_goes_on
    pop {r1, lr}
    add r0, r0, r1
    bx lr

/* 600 calls, each the only one at its address, and all live at the bottom. */
    function chain
    .rept 600
    push {r4, lr}
    bl 1f
    pop {r4, pc}
1:
    .endr
    bx lr

    function go_to
    bx r0

    function return_to
    mov lr, r0
    bx lr

    function load
    ldr r0, [r0]
    bx lr

/* Each NAME returns what its last callee found in LR, which is NAME_returns. */
return_address:
    mov r0, lr
    bx lr

    function asks_after_a_guest_link
    push {r4, lr}
    adr r4, return_address
    mov lr, pc
    bx r4
    blx r4
    function asks_after_a_guest_link_returns
    pop {r4, pc}

    function asks_by_a_veneer
    push {r4, lr}
    bl 1f
    function asks_by_a_veneer_returns
    pop {r4, pc}
1:  ldr pc, [pc, #-4]
    .word return_address

    function asks_past_an_epilogue
    push {r4, lr}
    bl 1f
    function asks_past_an_epilogue_returns
    pop {r4, pc}
1:  push {r4, lr}
    cmp r0, #0
    popne {r4, lr}
    bne return_address
    mov r0, lr
    pop {r4, pc}

/* 400 rare paths, out of a window's reach, that each add 1 to r0 and come back. */
    function far_paths
    .set .Lpath, 0
    .rept 400
    cmp r1, #0
    beq 1f + 8 * .Lpath
    add r0, r0, #1
    .set .Lpath, .Lpath + 1
    .endr
    bx lr
    .space 4096
1:  .set .Lpath, 0
    .rept 400
    add r0, r0, #1
    b far_paths + 12 * .Lpath + 12
    .set .Lpath, .Lpath + 1
    .endr

/* As the `asks` above, by a tail call. */
    function asks_after_a_call
    push {r4, lr}
    bl 1f
    function asks_after_a_call_returns
    pop {r4, pc}
1:  push {r4, lr}
    bl leaf
    pop {r4, lr}
    cmp r0, #0
    bne return_address
    b return_address
