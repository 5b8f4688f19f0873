// Hands one case to the student's function.
void hw_call(void) {
    multiply(HW_INPUT(float, "a"), HW_INPUT(float, "b"), HW_OUTPUT(float, "c"), (int)hw_int("m"),
             (int)hw_int("k"), (int)hw_int("n"));
}
