// Hands one case to the student's functions.

// Without a GPU, Thrust joins one value at a time, from the left. So other groupings are tried
// here.
static Effect hw_joined(const int32_t *x, const uint8_t *fresh, int64_t n, int64_t group) {
    if (n == 1) return effect_of(*x, *fresh);
    int64_t cut = n - 1 < group ? n - 1 : group;
    return join(hw_joined(x, fresh, cut, group), hw_joined(x + cut, fresh + cut, n - cut, group));
}

static void hw_call_join(void) {
    const int32_t *x = HW_INPUT(int32_t, "values");
    const uint8_t *fresh = HW_INPUT(uint8_t, "fresh");
    int32_t *r = HW_OUTPUT(int32_t, "r");
    for (int64_t k = 0; k < hw_length("r"); k++)
        r[k] = result(hw_joined(x, fresh, k + 1, hw_int("group")));
}

static void hw_call_scan(void) {
#if SEGMENTS_FLAGS
    Series s = {hw_length("x"), HW_INPUT(int32_t, "x"), HW_INPUT(uint8_t, "flag")};
#elif SEGMENTS_KEYS
    Series s = {hw_length("x"), HW_INPUT(int32_t, "x"), HW_INPUT(int32_t, "key")};
#else
    Series s = {hw_length("x"), HW_INPUT(int32_t, "x"), hw_int("length")};
#endif
    scan(s, HW_OUTPUT(int32_t, "y"));
}

void hw_call(void) {
    if (hw_has("r")) return hw_call_join();
    if (hw_has("x")) return hw_call_scan();
    int32_t *kept = HW_OUTPUT(int32_t, "kept");
    hw_return_int("count", compact(HW_INPUT(int32_t, "y"), hw_length("y"), hw_int("limit"), kept));
}
