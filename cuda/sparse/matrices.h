// Two sparse matrices, each with a vector x and the product y = A x. All are whole numbers below
// 2^53, so a double holds them exactly.
#pragma once
#include "csr.h"

#include <vector>

struct Problem {
    int per_row;  // the most entries in a row
    std::vector<int> start = {0}, column = {};
    std::vector<double> value = {}, x = {}, y = {};

    void add(int to_column, double entry) {
        column.push_back(to_column);
        value.push_back(entry);
    }

    void end_row(double product) {
        start.push_back((int)column.size());
        y.push_back(product);
    }
};

// The five-point Laplacian on an nx x ny grid with zeros around it. Here x is a product of two
// parabolas, and the second difference of a parabola is a constant.
static Problem laplacian(int nx, int ny) {
    Problem p = {5};
    for (int j = 0; j < ny; j++)
        for (int i = 0; i < nx; i++) {
            int point = j * nx + i;
            if (j > 0) p.add(point - nx, -1);
            if (i > 0) p.add(point - 1, -1);
            p.add(point, 4);
            if (i < nx - 1) p.add(point + 1, -1);
            if (j < ny - 1) p.add(point + nx, -1);
            double across = (i + 1.0) * (nx - i), down = (j + 1.0) * (ny - j);
            p.x.push_back(across * down);
            p.end_row(2 * across + 2 * down);
        }
    return p;
}

// A band that is neither symmetric nor square. Row r holds 1, 2, 3... from column r on, and x is
// 1, 2, 3... too. The rows differ in length, and every hundredth is empty.
static Problem band(int rows, int width) {
    Problem p = {width};
    for (int r = 0; r < rows; r++) {
        int w = r % 100 == 99 ? 0 : width - r % 5;
        for (int k = 0; k < w; k++) p.add(r + k, k + 1);
        p.end_row(w * (w + 1.0) * (3.0 * r + 2 * w + 1) / 6);
    }
    for (int c = 0; c < rows + width; c++) p.x.push_back(c + 1);
    return p;
}
