#include <fmt/format.h>

#include "keys.hpp"

namespace karst::scene {

MaterialDef read_material(Table& table) {
    MaterialDef material;
    table.require("name", material.name);
    for (const MaterialDef& standard : default_materials()) {
        if (standard.name == material.name) material = standard;
    }
    table.read("colour", material.look.colour);
    table.read("texture", material.look.texture);
    if (std::uint64_t hardness = 1; table.read("hardness", hardness) && hardness != 1) {
        table.fail("hardness", {.message = fmt::format("hardness is {}; it must be 1, because all "
                                                       "rock opens at the first hit",
                                                       hardness)});
    }
    table.finish("a material");
    return material;
}

}  // namespace karst::scene
