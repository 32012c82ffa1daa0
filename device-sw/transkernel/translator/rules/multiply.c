/* An M3 has the plain multiplies and divisions, though none that sets flags. The rest are built from those. Q is set
 * with usat, which leaves NZCV alone. */
#include "media.h"

static bool are_dead(const struct tk_rule *rule, uint8_t flags)
{
    return (rule->dead_flags & flags) == flags;
}

static void shift(struct tk_code *code, uint8_t rd, uint8_t rm, enum tk_shift kind, uint8_t amount)
{
    tk_thumb_shifted(code, TK_MOV, false, rd, TK_NO_REGISTER, rm, kind, amount);
}

static void half(struct tk_code *code, uint8_t rd, uint8_t rm, bool top)
{
    if (top)
        shift(code, rd, rm, TK_ASR, 16);
    else
        tk_thumb_extend(code, true, 2, rd, rm, 0);
}

static void plain(struct tk_rule *rule, const struct tk_instruction *in)
{
    struct tk_code *code = rule->code;
    bool is_long = in->rd2 != TK_NO_REGISTER;
    tk_thumb_multiply(code, in->operation, in->rd, is_long ? in->rd2 : in->ra, in->rn, in->rm);
    if (!in->sets_flags || are_dead(rule, TK_FLAGS_NZ))
        return;
    if (!is_long) {
        tk_thumb_register(code, TK_TST, true, TK_NO_REGISTER, in->rd, in->rd);
        return;
    }
    uint8_t low = tk_rule_scratch(rule); /* never negative, and zero only if the low half is */
    tk_thumb_shifted(code, TK_ORR, false, low, in->rd, in->rd, TK_LSL, 1);
    shift(code, low, low, TK_LSR, 1);
    tk_thumb_register(code, TK_ORR, true, low, low, in->rd2);
}

static void umaal(struct tk_rule *rule, const struct tk_instruction *in)
{
    struct tk_code *code = rule->code;
    bool may_carry = are_dead(rule, TK_FLAGS_NZCV);
    if (may_carry)
        tk_rule_without_it(rule);
    uint8_t high = tk_rule_scratch(rule);
    tk_thumb_constant(code, high, 0);
    tk_thumb_multiply(code, TK_UMLAL, in->rd, high, in->rn, in->rm);
    if (may_carry) {
        tk_thumb_register(code, TK_ADD, true, in->rd, in->rd, in->rd2);
        tk_thumb_immediate(code, TK_ADC, false, in->rd2, high, 0);
        return;
    }
    uint8_t one = tk_rule_scratch(rule);
    tk_thumb_constant(code, one, 1);
    tk_thumb_multiply(code, TK_UMLAL, in->rd, high, in->rd2, one);
    tk_thumb_move(code, in->rd2, high);
}

/* Whether `accumulate` will branch on V. */
static bool uses_overflow(const struct tk_rule *rule)
{
    return rule->instruction->flags_written & TK_FLAG_Q & ~rule->dead_flags && are_dead(rule, TK_FLAGS_NZCV);
}

/* rd = ra + or - `term`, and Q if that overflows. Spoils `term`, and `spare` unless it `uses_overflow`. */
static void accumulate(struct tk_rule *rule, enum tk_operation sum, uint8_t rd, uint8_t ra, uint8_t term, uint8_t spare)
{
    struct tk_code *code = rule->code;
    if (are_dead(rule, TK_FLAG_Q)) {
        tk_thumb_register(code, sum, false, rd, ra, term);
    } else if (uses_overflow(rule)) {
        tk_thumb_register(code, sum, true, rd, ra, term);
        uint16_t *fits = tk_thumb_branch(code, TK_BRANCH_SHORT, TK_VC, nullptr);
        tk_thumb_saturate(code, false, term, 0, term, TK_LSL, 0); /* a term of 0 can't overflow */
        tk_thumb_land(code, fits);
    } else {
        tk_thumb_register(code, TK_EOR, false, spare, ra, term);
        tk_thumb_register(code, sum, false, rd, ra, term);
        tk_thumb_register(code, TK_EOR, false, term, term, rd);
        tk_thumb_register(code, TK_BIC, false, term, sum == TK_ADD ? term : spare, sum == TK_ADD ? spare : term);
        tk_thumb_saturate(code, false, term, 31, term, TK_LSL, 0); /* negative after an overflow */
    }
}

/* For a factor that is made last, and can be the destination unless `accumulate` needs it for longer. */
static uint8_t second_factor(struct tk_rule *rule, const struct tk_instruction *in, uint16_t still_read)
{
    bool rd_is_busy =
        in->rd2 != TK_NO_REGISTER || (in->ra != TK_NO_REGISTER && !are_dead(rule, TK_FLAG_Q) && !uses_overflow(rule));
    return tk_rule_temporary(rule, rd_is_busy ? TK_NO_REGISTER : in->rd, still_read | tk_bit(in->ra));
}

static void halves(struct tk_rule *rule, const struct tk_instruction *in)
{
    struct tk_code *code = rule->code;
    uint8_t x = tk_rule_temporary(rule, TK_NO_REGISTER, tk_bit(in->rm) | tk_bit(in->ra));
    uint8_t y = second_factor(rule, in, 0);
    half(code, x, in->rn, in->n_top);
    half(code, y, in->rm, in->m_top);
    if (in->rd2 != TK_NO_REGISTER) {
        tk_thumb_multiply(code, TK_SMLAL, in->rd, in->rd2, x, y);
    } else if (in->ra == TK_NO_REGISTER || are_dead(rule, TK_FLAG_Q)) {
        tk_thumb_multiply(code, in->ra == TK_NO_REGISTER ? TK_MUL : TK_MLA, in->rd, in->ra, x, y);
    } else {
        tk_thumb_multiply(code, TK_MUL, x, TK_NO_REGISTER, y, x);
        accumulate(rule, TK_ADD, in->rd, in->ra, x, y);
    }
}

static void word_by_half(struct tk_rule *rule, const struct tk_instruction *in)
{
    struct tk_code *code = rule->code;
    bool adds = in->ra != TK_NO_REGISTER;
    uint8_t product = adds ? tk_rule_scratch(rule) : in->rd;
    uint8_t y = adds ? second_factor(rule, in, tk_bit(in->rn)) : tk_rule_scratch(rule);
    if (in->m_top)
        half(code, y, in->rm, true);
    shift(code, y, in->m_top ? y : in->rm, TK_LSL, 16);
    tk_thumb_multiply(code, TK_SMULL, y, product, in->rn, y);
    if (adds)
        accumulate(rule, TK_ADD, in->rd, in->ra, product, y);
}

static void dual(struct tk_rule *rule, const struct tk_instruction *in)
{
    struct tk_code *code = rule->code;
    bool adds = in->operation == TK_SMLAD || in->operation == TK_SMLALD;
    bool alone = in->ra == TK_NO_REGISTER && in->rd2 == TK_NO_REGISTER;
    uint8_t term = tk_rule_scratch(rule);
    uint8_t x = tk_rule_scratch(rule);
    uint8_t y = tk_rule_scratch(rule);
    half(code, term, in->rn, false);
    half(code, y, in->rm, in->exchange);
    tk_thumb_multiply(code, TK_MUL, term, TK_NO_REGISTER, y, term);
    half(code, x, in->rn, true);
    half(code, y, in->rm, !in->exchange);
    if (alone && adds) {
        tk_thumb_multiply(code, TK_MUL, x, TK_NO_REGISTER, y, x);
        accumulate(rule, TK_ADD, in->rd, x, term, y);
        return;
    }
    /* The sum of the products can be 2^31, so it is kept negated. */
    if (adds)
        tk_thumb_immediate(code, TK_RSB, false, term, term, 0);
    tk_thumb_multiply(code, TK_MLS, alone ? in->rd : term, term, x, y);
    if (in->rd2 != TK_NO_REGISTER) {
        tk_thumb_constant(code, y, adds ? UINT32_MAX : 1);
        tk_thumb_multiply(code, TK_SMLAL, in->rd, in->rd2, term, y);
    } else if (!alone) {
        accumulate(rule, adds ? TK_SUB : TK_ADD, in->rd, in->ra, term, y);
    }
}

static void most_significant(struct tk_rule *rule, const struct tk_instruction *in)
{
    struct tk_code *code = rule->code;
    uint32_t rounding = in->round ? 0x80000000 : 0;
    uint8_t low = tk_rule_scratch(rule);
    if (in->ra == TK_NO_REGISTER) {
        tk_thumb_multiply(code, TK_SMULL, low, in->rd, in->rn, in->rm);
        if (in->round)
            tk_thumb_shifted(code, TK_ADD, false, in->rd, in->rd, low, TK_LSR, 31);
        return;
    }
    uint8_t high = tk_rule_scratch_or(rule, in->rd, tk_bit(in->rn) | tk_bit(in->rm));
    if (in->operation == TK_SMMLA) {
        tk_thumb_constant(code, low, rounding);
        tk_thumb_move(code, high, in->ra);
        tk_thumb_multiply(code, TK_SMLAL, low, high, in->rn, in->rm);
        tk_thumb_move(code, in->rd, high);
    } else { /* a - p is ~(~a + p) */
        tk_thumb_constant(code, low, ~rounding);
        tk_thumb_register(code, TK_MVN, false, high, TK_NO_REGISTER, in->ra);
        tk_thumb_multiply(code, TK_SMLAL, low, high, in->rn, in->rm);
        tk_thumb_register(code, TK_MVN, false, in->rd, TK_NO_REGISTER, high);
    }
}

static void emit(struct tk_rule *rule, const struct tk_instruction *in)
{
    if (in->operation == TK_UMAAL)
        umaal(rule, in);
    else if (in->operation == TK_SMLA_XY || in->operation == TK_SMLAL_XY)
        halves(rule, in);
    else if (in->operation == TK_SMLAW)
        word_by_half(rule, in);
    else if (in->operation >= TK_SMLAD && in->operation <= TK_SMLSLD)
        dual(rule, in);
    else if (in->operation == TK_SMMLA || in->operation == TK_SMMLS)
        most_significant(rule, in);
    else
        plain(rule, in);
}

void tk_rule_multiply(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    if (uses_overflow(rule) || (in->sets_flags && in->writes & tk_bit(TK_SP)))
        tk_rule_without_it(rule);
    tk_media_without_sp(rule, emit);
}
