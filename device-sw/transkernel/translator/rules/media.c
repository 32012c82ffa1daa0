#include "media.h"

void tk_media_without_sp(struct tk_rule *rule, void (*emit)(struct tk_rule *, const struct tk_instruction *))
{
    if (!((rule->instruction->reads | rule->instruction->writes) & tk_bit(TK_SP))) {
        emit(rule, rule->instruction);
        return;
    }
    struct tk_instruction renamed = *rule->instruction;
    uint8_t *operands[] = {&renamed.rd, &renamed.rd2, &renamed.rn, &renamed.rm, &renamed.ra};
    uint8_t copy = tk_rule_source(rule, TK_SP);
    for (unsigned n = 0; n < sizeof operands / sizeof *operands; n++)
        if (*operands[n] == TK_SP)
            *operands[n] = copy;
    emit(rule, &renamed);
    if (renamed.writes & tk_bit(TK_SP))
        tk_rule_result(rule, TK_SP, copy);
}

static uint8_t place_of(uint8_t number)
{
    if (number == TK_NO_REGISTER)
        return TK_MEDIA_ABSENT;
    return number == TK_LR ? TK_MEDIA_SAVED - 1 : number;
}

static uint32_t request_for(const struct tk_instruction *in)
{
    bool parallel = in->operation == TK_PARALLEL;
    uint32_t detail = in->operation == TK_EXTEND16 ? in->amount : in->width;
    if (parallel)
        detail = (in->word >> 17 & 0x18) | (in->word >> 5 & 7);
    union tk_media_request request = {
        .operation = in->operation,
        .rd = place_of(in->rd) & 15U,
        .rn = place_of(in->rn) & 15U,
        .rm = place_of(in->rm) & 15U,
        .ra = place_of(in->ra) & 15U,
        .is_signed = parallel ? !(in->word >> 22 & 1) : in->is_signed,
        .detail = detail & 127,
    };
    return request.word;
}

static void call_compute(struct tk_rule *rule, const struct tk_instruction *in)
{
    constexpr uint16_t all = 0x5fff;
    struct tk_code *code = rule->code;
    tk_rule_without_it(rule);
    tk_thumb_push(code, all);
    tk_thumb_read_flags(code, 2);
    code->free_flags = TK_FLAGS_NZCV;
    tk_thumb_move(code, 0, TK_SP);
    tk_thumb_move(code, 4, TK_SP);
    tk_thumb_immediate(code, TK_BIC, false, 1, 0, 7); /* C wants 8 bytes of alignment */
    tk_thumb_move(code, TK_SP, 1);
    tk_thumb_constant(code, 1, request_for(in));
    tk_thumb_constant(code, 3, (uint32_t)(uintptr_t)&rule->state->status);
    tk_thumb_constant(code, 5, (uint32_t)(uintptr_t)tk_media_compute);
    tk_thumb_blx(code, 5);
    code->free_flags = 0;
    tk_thumb_move(code, TK_SP, 4);
    tk_thumb_write_flags(code, 0);
    tk_thumb_pop(code, all);
}

static void shift_into(struct tk_code *code, uint8_t rd, const struct tk_instruction *in)
{
    if (in->amount)
        tk_thumb_shifted(code, TK_MOV, false, rd, TK_NO_REGISTER, in->rm, in->shift, in->amount);
    else
        tk_thumb_move(code, rd, in->rm);
}

static void pack(struct tk_rule *rule, const struct tk_instruction *in)
{
    struct tk_code *code = rule->code;
    if (in->shift == TK_ASR) {
        uint8_t bottom = tk_rule_temporary(rule, TK_NO_REGISTER, tk_bit(in->rn));
        shift_into(code, bottom, in);
        tk_thumb_move(code, in->rd, in->rn);
        tk_thumb_field(code, TK_BFI, in->rd, bottom, 0, 16);
    } else if (in->amount == 16 && in->rd == in->rn) {
        tk_thumb_field(code, TK_BFI, in->rd, in->rm, 16, 16);
    } else {
        uint8_t packed = tk_rule_scratch_or(rule, in->rd, tk_bit(in->rn));
        shift_into(code, packed, in);
        tk_thumb_field(code, TK_BFI, packed, in->rn, 0, 16);
        tk_thumb_move(code, in->rd, packed);
    }
}

static void extend_and_add(struct tk_rule *rule, const struct tk_instruction *in)
{
    uint8_t extended = tk_rule_temporary(rule, in->rd, tk_bit(in->rn));
    tk_thumb_extend(rule->code, in->is_signed, in->size, extended, in->rm, in->amount);
    tk_thumb_register(rule->code, TK_ADD, false, in->rd, in->rn, extended);
}

static void emit(struct tk_rule *rule, const struct tk_instruction *in)
{
    struct tk_code *code = rule->code;
    if (in->operation <= TK_REVSH) {
        tk_thumb_unary(code, in->operation, in->rd, in->rm);
    } else if (in->operation == TK_EXTEND) {
        extend_and_add(rule, in);
    } else if (in->operation == TK_SATURATE) {
        uint8_t amount = in->amount == 32 ? 31 : in->amount; /* either leaves only the sign */
        tk_thumb_saturate(code, in->is_signed, in->rd, in->width, in->rm, in->shift, amount);
    } else if (in->operation == TK_PKH) {
        pack(rule, in);
    } else if (in->operation == TK_EXTEND16 && !in->is_signed && in->rn == TK_NO_REGISTER) {
        if (in->amount)
            shift_into(code, in->rd, in);
        tk_thumb_immediate(code, TK_AND, false, in->rd, in->amount ? in->rd : in->rm, 0x00ff00ff);
    } else {
        call_compute(rule, in);
    }
}

void tk_rule_media(struct tk_rule *rule)
{
    tk_media_without_sp(rule, emit);
}
