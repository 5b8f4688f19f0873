#pragma once

void fill_and_map(int *on_device, int n, int intercept);
int launches_so_far();
extern "C" long total(const int *values, int n);
