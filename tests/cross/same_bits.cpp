// same_bits SAVE [OTHER...] plays one long scenario with each vector target, compares its hashes
// with the pinned ones, writes its save, and opens that and those of other machines.
#include <bit>
#include <fstream>
#include <iostream>
#include <map>
#include <random>

#include <hwy/targets.h>

#include <karst/mover.hpp>
#include <karst/world.hpp>

namespace karst::test {
namespace {

using Hashes = std::map<std::string, std::uint64_t>;

const Hashes pinned = {
    {"collapse", 0x306d869ccfe87be0},
    {"edits", 0x81b254a4a946e5be},
    {"end", 0x9d2c0789763fda42},
    {"foliage", 0xb2e112c9e0a3ca69},
    {"foliage at the end", 0x68a45f19a09726a2},
    {"ground", 0x539a3e61d706bf85},
    {"mover", 0xb8e2e62b8c200eca},
    {"erosion", 0xe0c0a9f0dec5794d},
    {"slides", 0x8aa2b0b53b68779d},
    {"smoke", 0xcb56b2cf94ffbb38},
    {"style 0", 0x15c4004f2e8fa477},
    {"style 1", 0xc93e3923f7f0cc0f},
    {"style 2", 0xf76336ec2a3dc406},
    {"water", 0x864114dc38b98062},
};

template <class T>
T granted(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *std::move(result);
}

struct Digest {
    void add(std::uint64_t number) {
        value = (value ^ number) * 0x9E3779B97F4A7C15 + (value >> 29);
    }
    void add_reals(std::initializer_list<double> reals) {
        for (const double real : reals) add(std::bit_cast<std::uint64_t>(real + 0.0));
    }

    std::uint64_t value = 0;
};

Layout every_kind_of_ground() {
    Layout layout;
    for (const Preset preset :
         {Preset::flat, Preset::hills, Preset::mountains, Preset::canyon, Preset::island}) {
        const auto number = static_cast<int>(preset);
        layout.volumes.push_back(
            {.name = "terrain " + std::to_string(number),
             .base =
                 Terrain{.preset = preset, .seed = 7, .detail = {0.3}, .caves = Caves{20, 2, 2}},
             .position = {100.0 * number, 0, 0},
             .size = {48, 32, 48},
             .foliage =
                 {{.name = "bush", .density = 0.3, .stance = Stance::along_normal, .max_scale = 2}},
             .veins = {{"gold"}}});
    }
    const auto map =
        std::make_shared<const Heightmap>(Heightmap{3, 3, {0, 1, 2.5, 3, 1, 0, -2, 0.3F, 4}});
    layout.volumes.push_back({.name = "map",
                              .base = Terrain{.heightmap = map, .height_scale = 1.3},
                              .position = {500, 0, 0},
                              .size = {40, 16, 40}});
    layout.volumes.push_back({.name = "model",
                              .base = MeshSolid{.mesh = TriangleMesh::ellipsoid(), .fit = 20},
                              .position = {600, 0, 0},
                              .rotation = Rotation::from_degrees({10, 20, 30})});
    layout.volumes.push_back({.name = "pillar",
                              .base = Block{BlockShape::cylinder},
                              .position = {700, 0, 0},
                              .size = {2, 12, 2},
                              .object = Object{.cells = 96}});
    return layout;
}

std::uint64_t hash_surfaces(const World& world) {
    Digest digest;
    for (const Volume& volume : world.volumes()) {
        const Surface surface = granted(volume.surface());
        for (const WorldPos at : surface.positions) digest.add_reals({at.x, at.y, at.z});
        for (const std::uint32_t index : surface.indices) digest.add(index);
    }
    return digest.value;
}

std::uint64_t hash_plants(const World& world) {
    Digest digest;
    for (const auto& [id, at, turn, scale] :
         granted(world.plants({{-30, -30, -30}, {430, 30, 30}})))
        digest.add_reals({at.x, at.y, at.z, turn.x, turn.w, scale});
    return digest.value;
}

std::uint64_t hash_fragments(const World& world) {
    Digest digest;
    for (const Fragment& it : world.fragments())
        digest.add_reals({it.mass, it.centre.x, it.centre.y, it.centre.z});
    return digest.value;
}

std::vector<Edit> edits_at(WorldPos at, double size) {
    const Rotation turn = Rotation::about({1, 2, 3}, 100 * size);
    const WorldPos end = at + turn * Vec3{.x = 3};
    std::vector<Edit> edits = {
        Dig{{Sphere{at, size}}, 1, {2 * size, 1, 0.3}},
        Build{{Box{end, {size, 2, 3}, turn}, Capsule{at, end}}, "gold"},
        Dig{{Ellipsoid{at, {size, 1, 2}, turn}, Cylinder{at, end}}},
        Paint{{Sphere{end, 2 * size}}, "dirt", 100},
        Build{{Stamp{TriangleMesh::box(), at, turn * Vec3{.x = size}, {0, 2, 0.5}}}, "stone"},
        Explosion{end, size}};
    for (const Brush brush : {Brush::raise, Brush::lower, Brush::smooth, Brush::flatten,
                              Brush::noise, Brush::ramp, Brush::amount}) {
        edits.emplace_back(Sculpt{.brush = brush, .centre = at, .radius = 2 * size, .end = end});
    }
    return edits;
}

void edit_all_over(World& world) {
    std::mt19937_64 engine(1);
    const auto draw = [&] { return static_cast<double>(engine() >> 11) * 0x1p-53; };
    for (int round = 0; round < 4; ++round) {
        for (int place = 0; place < 7; ++place) {
            const double x = 100 * place + 14 * draw() - 7;
            const double z = 14 * draw() - 7;
            const WorldPos at{x, granted(world.ground_height(x, z)).value_or(0), z};
            for (const Edit& edit : edits_at(at, 1 + draw())) granted(world.edit(edit));
            granted(world.undo());
        }
    }
}

std::uint64_t hash_smoke(World& world) {
    Smoke smoke = world.smoke();
    const WorldPos at{100, granted(world.ground_height(100, 0)).value(), 0};
    const CloudId id =
        granted(smoke.add({at, {.radii = {1.5, 1, 1}, .sustain = 2, .dissipates_by_noise = true}}));
    Digest digest;
    for (int step = 0; step < 18; ++step) {
        world.update(0.5);
        digest.add(granted(smoke.cloud(id)).checksum);
        digest.add_reals(
            {granted(smoke.sight(at + Vec3{-9, 1, 2}, at + Vec3{9, 2, -1})).thickness});
        granted(world.edit(Dig{{Sphere{at - Vec3{.y = step / 2.0}, 1.2}}}));
    }
    return digest.value;
}

/// A player tunnels down among plants that collide, in a turned volume, and jumps about.
std::uint64_t hash_mover() {
    World world = granted(World::create(
        {.volumes = {{.name = "hills",
                      .base = Terrain{.preset = Preset::hills, .seed = 7},
                      .rotation = Rotation::from_degrees({4, 20, -3}),
                      .size = {64, 48, 64},
                      .foliage = {{.name = "tree", .density = 0.2, .collides = true}}}}}));
    Digger digger = granted(world.add_digger());
    Mover mover(granted(Mover().standing_place(world, {-10, 30, 0})).value());
    Digest digest;
    for (int step = 0; step < 60; ++step) {
        const Vec3 aim = Rotation::about({0, 1, 0}, 2.0 * step) * Vec3{2, -1, 0};
        granted(mover.step(world, {aim * 2, step < 30 && step % 9 == 0}, 0.1));
        granted(digger.place(mover.body(), mover.eye()));
        world.update(0.1);
        if (step >= 30) digest.add(digger.use({Tool::dig, aim}) ? 1 : 0);
        const MoverState& state = mover.state();
        digest.add_reals({state.feet.x, state.feet.y, state.feet.z, state.foothold.x});
    }
    digest.add(world.hash());
    return digest.value;
}

/// A tilted terrain is eroded whole, and then by each brush that works on its top.
std::uint64_t hash_erosion() {
    World world = granted(World::create(
        {.volumes = {{.name = "peaks",
                      .base = Terrain{.preset = Preset::mountains, .seed = 5, .caves = Caves{}},
                      .rotation = Rotation::from_degrees({4, 20, -3}),
                      .size = {64, 64, 64},
                      .voxel_size = 1}}}));
    granted(world.finish_erosion(granted(world.begin_erosion({1}, {.depth = 3, .angle = 30}))));
    Sculpt stroke{.centre = {0, granted(world.ground_height(0, 0)).value(), 0},
                  .radius = 12,
                  .strength = 2,
                  .wavelength = 12,
                  .octaves = 3,
                  .angle = 20,
                  .image = std::make_shared<const Heightmap>(Heightmap{2, 2, {1, 2, 3, 4}}),
                  .image_turn = 25};
    for (const Brush brush : {Brush::noise, Brush::erode, Brush::slump, Brush::terrace}) {
        stroke.brush = brush;
        granted(world.edit(stroke));
    }
    return world.hash();
}

/// A column slumps and a pit caves in, in a tilted volume and against another's rock.
std::uint64_t hash_slides() {
    World world = granted(World::create(
        {.materials = {{.name = "stone"}, {.name = "sand", .repose = 34}},
         .volumes = {{.name = "dunes",
                      .base = Terrain{.preset = Preset::hills, .seed = 7, .layers = {{"sand", 3}}},
                      .rotation = Rotation::from_degrees({4, 20, -3}),
                      .size = {48, 48, 48},
                      .fill = "stone"},
                     {.name = "post",
                      .base = Block{},
                      .position = {3, 0, 0},
                      .size = {1, 40, 1},
                      .voxel_size = 0.2,
                      .fill = "stone"}}}));
    const WorldPos at{0, granted(world.ground_height(0, 0)).value(), 0};
    granted(world.edit(Build{{Cylinder{at, at + Vec3{.y = 8}, 1.5}}, "sand"}));
    granted(world.edit(Dig{{Sphere{at + Vec3{-5, -2, 1}, 2.5}}}));
    while (world.stats().sliding) world.update(0.1);
    return world.hash();
}

/// A spring fills a pit on a turned island, and a tunnel lets that out into the sea.
std::uint64_t hash_water(int threads) {
    World world =
        granted(World::create({.volumes = {{.name = "island",
                                            .base = Terrain{.preset = Preset::island, .seed = 7},
                                            .rotation = Rotation::from_degrees({0, 20, 0}),
                                            .size = {48, 32, 48}}},
                               .water = {.sea_level = 0, .springs = {{{3, 15, 2}, 2}}}},
                              {.threads = threads, .water_budget = MeshBudget::unlimited}));
    const WorldPos top{0, granted(world.ground_height(0, 0)).value(), 0};
    granted(world.edit(Dig{{Sphere{top, 4}}}));
    granted(world.water().pour(top, 60));
    granted(world.edit(Dig{{Capsule{top - Vec3{.y = 3}, {22, -1, 5}, 1}}}));
    Digest digest;
    for (int step = 0; step < 60; ++step) {
        world.update(0.1);
        if (step == 30) granted(world.undo());
        digest.add(world.water().hash());
    }
    digest.add(static_cast<std::uint64_t>(world.water().totals().from_sea));
    return digest.value;
}

Hashes play(Storage& storage, int threads) {
    World world =
        granted(World::create(every_kind_of_ground(), {.threads = threads, .storage = &storage}));
    Hashes hashes = {{"ground", hash_surfaces(world)}, {"foliage", hash_plants(world)}};
    edit_all_over(world);
    hashes["edits"] = world.hash();
    for (const double height : {-3.0, 2.0})
        granted(world.edit(Dig{{Sphere{{700.1, height, 0}, 1.5}}}));
    hashes["collapse"] = hash_fragments(world);
    hashes["smoke"] = hash_smoke(world);
    hashes["mover"] = hash_mover();
    hashes["erosion"] = hash_erosion();
    hashes["slides"] = hash_slides();
    hashes["water"] = hash_water(threads);
    hashes["end"] = world.hash();
    hashes["foliage at the end"] = hash_plants(world);
    for (const Style style : {Style::smooth, Style::blocky, Style::contoured}) {
        for (const Volume& volume : world.volumes()) granted(world.set_style(volume.id(), {style}));
        hashes["style " + std::to_string(static_cast<int>(style))] = hash_surfaces(world);
    }
    granted(world.save());
    return hashes;
}

bool report(const std::string& subject, const Hashes& hashes) {
    bool is_same = true;
    for (const auto& [name, hash] : hashes) {
        if (pinned.contains(name) && pinned.at(name) == hash) continue;
        std::cout << "{\"" << name << "\", 0x" << std::hex << hash << "},\n";
        is_same = false;
    }
    std::cout << subject << (is_same ? ": the same bits\n" : ": these differ\n");
    return is_same;
}

/// Each key and value follows its length, as a line of text.
void write_file(Storage& storage, const char* name) {
    std::ofstream file(name, std::ios::binary);
    granted(storage.scan({}, [&](std::string_view key, ByteView value) {
        file << key.size() << '\n' << key << value.size() << '\n';
        file.write(reinterpret_cast<const char*>(value.data()), std::ssize(value));
        return Result<>{};
    }));
}

Hashes open_file(const char* name) {
    std::ifstream file(name, std::ios::binary);
    const auto read = [&](auto bytes) {
        std::size_t size = 0;
        (file >> size).ignore();
        bytes.resize(size);
        file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
        return bytes;
    };
    std::vector<Storage::Write> writes;
    while (file.peek() != EOF) writes.push_back({read(std::string()), read(Bytes())});
    const std::unique_ptr<Storage> storage = make_memory_storage();
    granted(storage->commit(writes, {}));
    const World world = granted(World::create(every_kind_of_ground(), {.storage = storage.get()}));
    return {{"end", world.hash()},
            {"collapse", hash_fragments(world)},
            {"foliage at the end", hash_plants(world)},
            {"style 0", hash_surfaces(world)}};
}

bool run(std::span<char*> files) {
    bool is_same = true;
    int threads = 0;
#ifdef HWY_COMPILE_ONLY_STATIC
    for (const std::int64_t target : {HWY_STATIC_TARGET}) {
#else
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
#endif
        const std::unique_ptr<Storage> storage = make_memory_storage();
        is_same = report(hwy::TargetName(target), play(*storage, threads++)) && is_same;
        write_file(*storage, files[0]);
    }
    for (const char* file : files) is_same = report(file, open_file(file)) && is_same;
    return is_same;
}

}  // namespace
}  // namespace karst::test

int main(int count, char** arguments) {
    return count > 1 && karst::test::run({arguments + 1, arguments + count}) ? 0 : 1;
}
