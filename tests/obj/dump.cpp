// Prints what the ray tracer's reader makes of each OBJ file, as one line of JSON for each.
//
//     dump [--limit N] FILE...
#include "../../cuda/raytrace/obj.h"

static void print_point(obj::Point p, const char *after) {
    printf("[%.17g, %.17g, %.17g]%s", p[0], p[1], p[2], after);
}

static void print_model(const obj::Model &model) {
    printf("{\"warnings\": %zu, \"faces\": [", model.warnings.size());
    for (const obj::Face &face : model.faces) {
        printf("%s{\"places\": [", &face == model.faces.data() ? "" : ", ");
        for (int k = 0; k < 3; k++)
            print_point(model.places.at(face.corner[k].place), k < 2 ? ", " : "], \"normals\": [");
        for (int k = 0; k < 3; k++) {
            int normal = face.corner[k].normal;
            print_point(normal == -1 ? obj::Point{} : model.normals.at(normal),
                        k < 2 ? ", " : "], \"colour\": ");
        }
        const obj::Material &material = model.materials.at(face.material);
        print_point(material.colour, ", ");
        printf("\"opacity\": %g, \"mirror\": %d}", material.opacity, material.mirror);
    }
    puts("]}");
}

int main(int argc, char **argv) {
    bool limited = argc > 2 && strcmp(argv[1], "--limit") == 0;
    int status = 0;
    for (int i = limited ? 3 : 1; i < argc; i++) {
        try {
            print_model(obj::read(argv[i], limited ? atoll(argv[2]) : obj::MAX_ITEMS));
        } catch (const obj::Error &error) {
            printf("{\"error\": \"");
            for (const char *c = error.what(); *c; c++)
                printf(strchr("\"\\", *c) ? "\\%c" : "%c", *c);
            puts("\"}");
            status = 2;
        }
    }
    return status;
}
