#include "effect_keys.hpp"

namespace karst::scene {
namespace {

void read_chips(Table& table, EffectsDef& effects) {
    table.read("count", effects.chip_count, {0, 200});
    table.read("lifetime", effects.chip_lifetime, {0, 60, "s", true});
    table.read("model", effects.chip_model);
}

void read_effect_sounds(Table& table, EffectsDef& effects) {
    table.read("blast", effects.blast_sounds);
    table.read("dig", effects.fallback_sounds.dig);
    table.read("build", effects.fallback_sounds.build);
}

}  // namespace

void read_effects(Table& table, EffectsDef& effects) {
    table.nest("chips", effects, read_chips);
    table.read("tool_model", effects.tool_model);
    table.read("volume", effects.volume, fractions);
    table.nest("sounds", effects, read_effect_sounds);
}

}  // namespace karst::scene
