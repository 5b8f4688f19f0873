// Rung 3: the same kernel, with one unused item at the end of each line of the tile.
//
// Removes: the bank conflicts. Each line starts one bank further on, so a column visits all 32.
// Remains: a thread has only 16 bytes on their way, and the blocks that run together write short
//          pieces all over the output.
#pragma once
#include "shared_tile.h"

static void padded_tile(Matrices m) { launch_small_tiles(move_by_tile<33>, m); }
