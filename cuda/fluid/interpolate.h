// A field's value between the centres of its cells, and next to the walls.
#pragma once
#include "grid.h"

// The factor by which a field differs from its mirror image, in the side walls and in the floor and
// ceiling. With -1 it falls to zero at that wall, and with 1 it arrives level.
struct Mirror {
    float sides, ends;
};

// The four cells around a point, and how far the point is from the first towards the last.
struct Between {
    int left, right, low_row, high_row;
    float across, along;
    bool past_left, past_right, past_floor, past_ceiling;
};

__host__ __device__ inline float clamped(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;  // even a NaN stays in the tank
}

// Cell (x, y) has its centre at the point (x, y), so the walls are half a cell further out.
__host__ __device__ inline Between between(Grid grid, float x, float y) {
    x = clamped(x, -0.5f, grid.width - 0.5f);
    y = clamped(y, -0.5f, grid.height - 0.5f);
    int left = (int)(x + 1) - 1, low = (int)(y + 1) - 1;
    Between at;
    at.past_left = left < 0, at.past_right = left + 1 == grid.width;
    at.past_floor = low < 0, at.past_ceiling = low + 1 == grid.height;
    at.left = left + at.past_left, at.right = left + !at.past_right;
    at.low_row = (low + at.past_floor) * grid.width;
    at.high_row = (low + !at.past_ceiling) * grid.width;
    at.across = x - left, at.along = y - low;
    return at;
}

__host__ __device__ inline float interpolate(const float *field, Between at, Mirror m = {1, 1}) {
    float left = (1 - at.across) * (at.past_left ? m.sides : 1);
    float right = at.across * (at.past_right ? m.sides : 1);
    float low = left * field[at.low_row + at.left] + right * field[at.low_row + at.right];
    float high = left * field[at.high_row + at.left] + right * field[at.high_row + at.right];
    return (1 - at.along) * (at.past_floor ? m.ends : 1) * low +
           at.along * (at.past_ceiling ? m.ends : 1) * high;
}

// A neighbour's value, or that of the cell's mirror image where the neighbour is a wall.
__host__ __device__ inline float beside(const float *field, Cell c, int neighbour, float mirror) {
    return field[neighbour] * (neighbour == c.i ? mirror : 1);
}
