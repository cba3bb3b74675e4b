// Gives a player a tool, and pays them for the gold that it brings out.
#include <iostream>
#include <map>

#include <karst/world.hpp>

int main() {
    const karst::VolumeDef mine{.name = "mine", .veins = {{.material = "gold", .share = 0.2}}};
    auto world = karst::World::create({.volumes = {mine}});
    if (!world) return 1;
    auto digger = world->add_digger({.reach = 20});
    if (!digger || !digger->place({{0, 0.4, 0}, {0, 1.4, 0}, 0.4}, {0, 1.6, 0})) return 1;

    std::map<karst::AuthorId, double> coins;
    for (int swing = 0; swing < 12; ++swing) {
        if (!digger->use({.aim = {0.3, -1, 0}})) return 1;
        world->update(0.5);
        // An undo counts what comes back as built, so nobody is paid twice.
        for (const karst::Edited& edit : world->events().edited) {
            const auto gold = total_voxels(edit.dug, "gold") + total_voxels(edit.fell, "gold") -
                              total_voxels(edit.built, "gold");
            coins[edit.author] += 2.5 * static_cast<double>(gold);
        }
    }
    std::cout << "earned " << coins[digger->author()] << " coins\n";
    return coins[digger->author()] > 0 ? 0 : 1;
}
