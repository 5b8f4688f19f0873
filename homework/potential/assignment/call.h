// Hands one case to the student's function.
void hw_call(void) {
#if PART_OMP_FLAT || PART_THRUST_FLAT
    if (hw_has("k")) {
        Pair pair = pair_at(hw_int("k"));
        hw_return_int("i", pair.i);
        hw_return_int("j", pair.j);
        return;
    }
#endif
    Points p;
    p.n = hw_int("n");
    p.cutoff = hw_real("cutoff");
#if LAYOUT_STRUCTS
    p.at = (const Position *)HW_INPUT(double, "at");
#else
    p.x = HW_INPUT(double, "x");
    p.y = HW_INPUT(double, "y");
    p.z = HW_INPUT(double, "z");
#endif
#if CHARGES_SPECIES
    p.species = HW_INPUT(int32_t, "species");
    p.species_charge = HW_INPUT(double, "species_charge");
#else
    p.charge = HW_INPUT(double, "charge");
#endif

#if PART_OMP_NESTED
    hw_return_real("energy", energy_omp_nested(p));
#elif PART_OMP_FLAT
    hw_return_real("energy", energy_omp_flat(p));
#elif PART_THRUST_FLAT
    hw_return_real("energy", energy_thrust_flat(p));
#else
    hw_return_real("energy", energy_thrust_nested(p));
#endif
}
