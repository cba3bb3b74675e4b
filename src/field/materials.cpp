#include <karst/material.hpp>

namespace karst {

std::vector<MaterialDef> default_materials() {
    return {{.name = "grass", .look = {{0.36, 0.49, 0.20}, "grass"}},
            {.name = "dirt", .look = {{0.47, 0.35, 0.24}, "dirt"}},
            {.name = "stone", .look = {{0.52, 0.51, 0.49}, "stone"}},
            {.name = "gold", .look = {{0.88, 0.69, 0.22}, "gold"}}};
}

std::int64_t total_voxels(const Amounts& amounts, std::string_view name) {
    std::int64_t total = 0;
    for (const Amount& amount : amounts) {
        if (name.empty() || amount.name == name) total += amount.voxels;
    }
    return total;
}

}  // namespace karst
