// Hands one case to the student's function.
void hw_call(void) {
    Summary summary = summarise(HW_INPUT(int32_t, "x"), hw_length("x"));
#if OPERATOR_PAIRS
    hw_return_int("pairs", summary.pairs);
#elif OPERATOR_PRODUCT
    hw_return_int("product", summary.product);
#else
    hw_return_int("hash", summary.hash);
#endif
    hw_return_int("where", summary.where);
}
