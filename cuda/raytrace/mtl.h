// The material files that a Wavefront model names. They often get lost on the way, and a model is
// still worth drawing without them, so nothing here is an error.
#pragma once
#include "lines.h"
#include "polygon.h"

#include <map>

namespace obj {

struct Material {
    Point colour = {0.85, 0.42, 0.18};
    double opacity = 1, index = 1.5;
    bool mirror = false;
};

typedef std::map<std::string, Material> Library;

// Textures are not read. Their materials often give black as the colour, which is then left out.
inline void read_materials(const std::string &path, Library &library) {
    Material unnamed, *material = &unnamed;
    for (Lines lines(path); lines.next();) {
        const std::string &key = lines.words[0];
        double value = lines.real(1);
        if (key == "newmtl") material = &library[lines.rest()];
        if (key == "map_kd" && material->colour == Point{0, 0, 0})
            material->colour = unnamed.colour;
        if (std::isnan(value)) continue;
        for (int k = 0; k < 3 && key == "kd"; k++)  // one number stands for all three
            material->colour[k] =
                fmin(1, fmax(0, std::isnan(lines.real(k + 1)) ? value : lines.real(k + 1)));
        if (key == "d") material->opacity = value;
        if (key == "tr" && value < 1) material->opacity = 1 - value;  // some mean "opaque" by Tr 1
        if (key == "ni") material->index = fmin(value, 10);
        if ((key == "illum" && value == 3) || (key == "pm" && value > 0.5)) material->mirror = true;
    }
}

// A name is relative to the model. It may also be a path on the machine that exported it.
inline bool read_library(const std::string &model, std::string name, Library &library) {
    std::string folder = model.substr(0, model.rfind('/') + 1);
    name.erase(std::remove(name.begin(), name.end(), '"'), name.end());
    std::replace(name.begin(), name.end(), '\\', '/');
    for (const std::string &path : {folder + name, folder + name.substr(name.rfind('/') + 1)}) {
        struct stat about;
        if (stat(path.c_str(), &about) != 0 || !S_ISREG(about.st_mode)) continue;
        try {
            read_materials(path, library);
            return true;
        } catch (const Error &) {
            return false;
        }
    }
    return false;
}

}  // namespace obj
