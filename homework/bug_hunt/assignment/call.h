// Hands one case to the student's function.
void hw_call(void) {
#if PART_FIRST && FIRST_MEDIANS
    medians(HW_INPUT(int32_t, "x"), hw_length("x"), hw_int("width"), HW_OUTPUT(int32_t, "y"));
#elif PART_FIRST && FIRST_FLIGHTS
    Flight all = flights(HW_INPUT(int32_t, "x"), hw_length("x"), hw_int("span"));
    hw_return_int("steps", all.steps);
    hw_return_int("highest", all.highest);
#elif PART_FIRST
    partners(HW_INPUT(int32_t, "x"), hw_length("x"), HW_OUTPUT(int64_t, "partner"));
#elif PART_SECOND && SECOND_MESH
    mesh(HW_INPUT(int32_t, "x"), hw_int("nodes"), hw_int("gases"), HW_INPUT(int32_t, "corners"),
         hw_length("corners") / 3, HW_OUTPUT(int32_t, "flow"));
#elif PART_SECOND
    modes(HW_INPUT(int32_t, "x"), hw_int("rows"), hw_int("columns"), hw_int("limit"),
          HW_OUTPUT(int32_t, "mode"));
#elif PART_THIRD && THIRD_RINGS
    rings(HW_INPUT(uint32_t, "x"), hw_int("rows"), hw_int("cells"), hw_int("steps"),
          HW_OUTPUT(uint32_t, "y"));
#elif PART_THIRD
    ranks(HW_INPUT(int32_t, "x"), hw_length("x"), HW_OUTPUT(int32_t, "rank"));
#elif FOURTH_SHRINK
    shrink(HW_INPUT(int32_t, "picture"), hw_int("rows"), hw_int("columns"),
           HW_OUTPUT(int32_t, "small"));
#else
    int best = brightest(HW_INPUT(int32_t, "picture"), hw_int("rows"), hw_int("columns"));
    hw_return_int("column", best);
#endif
}
