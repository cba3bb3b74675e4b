// Pays a player for the gold that they bring out, and saves their coins with the holes.
#include <charconv>
#include <iostream>
#include <map>
#include <string>

#include <karst/world.hpp>

namespace {

using Purses = std::map<std::string, std::int64_t>;

// Call it when the player joins, since it may wait for the storage.
karst::Result<std::int64_t> load_coins(const karst::World& world, const std::string& owner) {
    const auto saved = world.data("coins/" + owner);
    if (!saved) return saved.error();
    const karst::Bytes bytes = saved->value_or(karst::Bytes{});
    const auto* text = reinterpret_cast<const char*>(bytes.data());
    std::int64_t coins = 0;
    std::from_chars(text, text + bytes.size(), coins);
    return coins;
}

// Call it straight after each update. Every save then has both the hole and its coins, or neither.
karst::Result<> pay(karst::World& world, Purses& purses) {
    for (const karst::Edited& edit : world.events().edited) {
        const std::string owner = world.owner_of(edit.author);
        // An undo counts what comes back as built, and a fragment's rock counts only when it falls,
        // so nobody is paid twice.
        const auto gold = total_voxels(edit.dug, "gold") + total_voxels(edit.fell, "gold") -
                          total_voxels(edit.built, "gold");
        if (owner.empty() || gold == 0) continue;
        const std::string text = std::to_string(purses[owner] += 3 * gold);
        const karst::ByteView bytes = std::as_bytes(std::span(text));
        if (auto set = world.set_data("coins/" + owner, karst::Bytes(bytes.begin(), bytes.end()));
            !set)
            return set;
    }
    return {};
}

// One run of the game. It gives the player's coins at the end.
karst::Result<std::int64_t> play(karst::Storage& storage, int swings) {
    const karst::VolumeDef mine{.name = "mine", .veins = {{.material = "gold", .share = 0.2}}};
    auto world = karst::World::create({.volumes = {mine}}, {.storage = &storage});
    if (!world) return world.error();
    auto digger = world->add_digger({.reach = 20}, "ann");
    const auto coins = digger ? load_coins(*world, "ann") : digger.error();
    if (!coins) return coins.error();
    Purses purses{{"ann", *coins}};
    if (auto placed = digger->place({{0, 0.4, 0}, {0, 1.4, 0}, 0.4}, {0, 1.6, 0}); !placed)
        return placed.error();

    for (int swing = 0; swing < swings; ++swing) {
        if (auto dug = digger->use({.aim = {0.3, -1, 0}}); !dug) return dug.error();
        world->update(0.5);
        if (auto paid = pay(*world, purses); !paid) return paid.error();
    }
    if (auto saved = world->save(); !saved) return saved.error();
    return purses["ann"];
}

}  // namespace

int main() {
    const auto storage = karst::make_memory_storage();  // A game opens a file or a database.
    const auto earned = play(*storage, 12);
    const auto kept = earned ? play(*storage, 0) : earned;
    if (!kept) {
        std::cerr << kept.error().message << '\n';
        return 1;
    }
    std::cout << "earned " << *earned << " coins, and has " << *kept << " after a restart\n";
    return *earned > 0 && *kept == *earned ? 0 : 1;
}
