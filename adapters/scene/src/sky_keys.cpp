#include "keys.hpp"

namespace karst::scene {

void read_sky(Table& table, SkyDef& sky) {
    if (table.read("sun_direction", sky.sun_direction, {-max_coordinate, max_coordinate}) &&
        !(length(sky.sun_direction) > 0)) {
        table.fail("sun_direction",
                   {.message = "sun_direction has no length; it must point towards the sun"});
    }
    table.read("sun_colour", sky.sun_colour, fractions);
    table.read("sun_strength", sky.sun_strength, {0, SkyDef::max_sun_strength});
    table.read("fog_distance", sky.fog_distance, {1, max_coordinate, "m"});
    table.read("fog_colour", sky.fog_colour, fractions);
}

}  // namespace karst::scene
