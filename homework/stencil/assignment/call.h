// Hands one case to the student's function.
void hw_call(void) {
    // The spare plate is kept while its size stays the same, so that getting it is not timed.
    static float *spare;
    static int64_t cells;
    if (cells != hw_length("u")) {
        hw_device_free(spare);
        cells = hw_length("u");
        spare = (float *)hw_device_allocate(cells * sizeof(float));
    }
    int width = (int)hw_int("width"), height = (int)hw_int("height"), steps = (int)hw_int("steps");
#if PART_OMP
    heat_omp(HW_OUTPUT(float, "u"), spare, width, height, steps);
#else
    heat_cuda(HW_OUTPUT(float, "u"), spare, width, height, steps);
#endif
}
