#include "fuzz/decoders.hpp"

#include <karst/client.hpp>
#include <karst/pack.hpp>
#include <karst/server.hpp>

#include "edit/apply.hpp"
#include "edit/edit_codec.hpp"
#include "field/chunk_codec.hpp"
#include "ground/heightmap_codec.hpp"
#include "net/protocol.hpp"
#include "support/foliage.hpp"
#include "support/lone_volume.hpp"
#include "support/match.hpp"
#include "support/test_storage.hpp"
#include "water/surface_mesher.hpp"
#include "water/water_codec.hpp"

namespace karst::test {
namespace {

using namespace detail;

void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(promise);
}

const Layout& small_layout() {
    static const Layout layout{
        hard_materials(), {with_foliage(flat_ground({8, 8, 8}), {{.name = "bush", .density = 0}})}};
    return layout;
}

const LoneVolume& small_volume() {
    static const LoneVolume volume(small_layout());
    return volume;
}

const std::shared_ptr<const Heightmap>& small_map() {
    static const auto map =
        std::make_shared<const Heightmap>(Heightmap{3, 2, {0, 1, 2.5, 3, 1, 0}});
    return map;
}

/// Gives a chunk every channel, and the world a plant.
void play(World& world) {
    dig(world, {2, -2, 2}, 0.8);
    must(world.edit(Paint{{Sphere{{2, -1, 2}, 0.6}}, "gold", 90}));
    must(world.edit(Sculpt{.brush = Brush::raise, .centre = {2, 0, 2}, .radius = 0.7}));
    must(world.add_plant({"bush", {-2, 0, -2}}));
}

/// Leaves a body and a fragment, both with a skin.
void break_an_object(World& world) {
    const Skin skin{{{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}}, {0, 1, 2}, {{"paint"}}, {0}};
    must(world.add_volume({.name = "rod",
                           .base = Block{},
                           .position = {0, 9, 0},
                           .size = {4, 1, 1},
                           .collapse = {.faces = {}, .fragments = {.min_voxels = 1}},
                           .object = Object{.skin = std::make_shared<const Skin>(skin)}}));
    must(world.edit(Dig{{Sphere{{0.5, 9, 0}, 0.9}}, 2}));
}

/// With a volume that only the save defines.
const Blobs& small_save() {
    static const Blobs blobs = [] {
        TestStorage storage;
        World world = must(World::create(small_layout(), {.storage = &storage}));
        play(world);
        const VolumeId id = must(world.add_volume(
            {.name = "map", .base = Terrain{.heightmap = small_map()}, .size = {3, 3, 3}}));
        must(world.move_volume(id, {{20, 0, 0}}));
        must(world.add_volume(
            {.name = "mesh", .base = MeshSolid{TriangleMesh::box(), 1}, .position = {30, 0, 0}}));
        break_an_object(world);
        must(world.save());
        return storage.blobs;
    }();
    return blobs;
}

Bytes content_of(const std::string& key, const Bytes& value) {
    const ByteView content = unsealed(key, value).value();
    return {content.begin(), content.end()};
}

/// Gets the bytes past a checksum, which would stop nearly all of them.
Bytes with_checksum(const std::string& key, ByteView bytes) {
    return sealed(key, {bytes.begin(), bytes.end()}).value.value();
}

Bytes after(std::size_t first, const Bytes& rest) {
    return ByteWriter().byte(static_cast<std::uint8_t>(first)).raw(rest).take();
}

bool run_chunk(ByteView bytes) {
    const Palette& palette = small_volume().palette();
    ByteReader in(bytes);
    const Result<ChunkRef> chunk = read_chunk(in, palette);
    if (!chunk) return false;
    ByteWriter out;
    write_chunk(out, **chunk, palette);
    ByteReader again(out.bytes());
    require(*must(read_chunk(again, palette)) == **chunk, "a chunk that was read can be saved");
    return true;
}

std::vector<Bytes> chunk_samples() {
    std::vector<Bytes> samples;
    for (const auto& [key, value] :
         TestStorage(small_save()).under(VolumeKeys("ground", 0).chunk_prefix(0))) {
        samples.push_back(content_of(key, value));
    }
    return samples;
}

bool run_heightmap(ByteView bytes) {
    ByteReader in(bytes);
    const Heightmap map = read_heightmap(in);
    require(in.failed() || std::ssize(map.samples) == std::int64_t{map.columns} * map.rows,
            "a heightmap has all its samples");
    return in.done();
}

std::vector<Bytes> heightmap_samples() {
    ByteWriter out;
    write_heightmap(out, *small_map());
    return {out.take()};
}

/// The bytes are a terrain's formula and, after a zero, that of a biome.
bool run_formula(ByteView bytes) {
    const std::string text = text_in(bytes);
    const std::size_t end = text.find('\0');
    Terrain terrain{.formula = text.substr(0, end), .formula_maps = {{"m", small_map()}}};
    if (end != std::string::npos) terrain.biomes = {{"biome", text.substr(end + 1)}};
    const auto checked = CheckedVolumeDef::of({.name = "v", .base = terrain, .size = {4, 4, 4}},
                                              {must(make_palette({}))});
    if (!checked) return false;
    const Base& base = *checked->base;
    const ChunkPos at = chunk_of(base.bounds().min);
    const Side side = base.side(voxels_of(at));
    const ChunkRef chunk = base.chunk(at);
    for (std::size_t i = 0; i < chunk->distance.size(); ++i) {
        const bool is_rock = chunk->distance[i] < 0;
        require(side != (is_rock ? Side::air : Side::rock), "a formula's bounds hold its ground");
        require(is_rock == (chunk->material[i] != 0) && chunk->material[i] <= 4,
                "all rock, and only rock, has a material of the palette");
    }
    return true;
}

std::vector<Bytes> formula_samples() {
    using namespace std::string_view_literals;
    std::vector<Bytes> samples;
    for (const std::string_view text :
         {"f(a) = a^1.5 / 3  # soft\nheight = f(map('m')) + noise(x / 2, z, octaves = 2)"sv,
          "density = smooth_min(y, torus(x, z, y, 1, 0.5), 1e-1)\0weight = sin(x) > random(z)\n"
          "material = if(depth < 1 and not slope > 9, \"gold\", layers)"sv})
        samples.emplace_back(bytes_of(text).begin(), bytes_of(text).end());
    return samples;
}

bool run_edit(ByteView bytes) {
    ByteReader in(bytes);
    const VoxelEdit edit = read_edit(in, small_volume().palette());
    if (!in.done() || voxels_covered(edit, small_volume().extent()) > 1e5) return false;
    // A stroke at its limit is sound, and takes minutes with the fuzzer's instruments.
    if (const auto* stroke = std::get_if<Stroke>(&edit.operation);
        stroke != nullptr && stroke->work() > 1e6)
        return false;
    apply(edit, small_volume(), small_volume().palette());
    return true;
}

std::vector<Bytes> edit_samples() {
    ByteWriter out;
    write_edit(out, {Remove{}, {Solid::of(Solid::Kind::box, {}, {2, 3, 2}, {})}});
    std::vector<Bytes> samples{out.take()};
    using enum Stroke::Kind;
    for (const Stroke::Kind kind : {noise, erode, slump, terrace}) {
        ByteWriter stroke;
        write_edit(stroke, {Stroke{.kind = kind, .radius = 2 * Solid::unit, .step = 1 << 22}});
        samples.push_back(stroke.take());
    }
    return samples;
}

bool run_edits_file(ByteView bytes) {
    World world = must(World::create(small_layout()));
    if (!world.import_edits({1}, with_checksum("karst edits", bytes))) return false;
    must(world.volumes()[0].surface());
    must(world.plants({{-9, -9, -9}, {9, 9, 9}}));
    must(world.export_edits({1}));
    return true;
}

std::vector<Bytes> edits_file_samples() {
    World world = must(World::create(small_layout()));
    play(world);
    return {content_of("karst edits", must(world.export_edits({1})))};
}

bool run_pack(ByteView bytes) {
    const Result<Pack> pack = read_pack(with_checksum("karst pack", bytes));
    // Damage may leave a sound level that takes minutes to make.
    const auto is_small = [](const VolumeDef& def) {
        const auto* solid = std::get_if<MeshSolid>(&def.base);
        return def.voxel_size >= 0.25 && length(def.size) < 20 &&
               (solid == nullptr || solid->fit.value_or(1e9) < 9);
    };
    if (!pack || !std::ranges::all_of(pack->layout.volumes, is_small)) return false;
    const Result<World> world = World::create(pack->layout);
    return world && world->sample({});
}

std::vector<Bytes> pack_samples() {
    World world = must(World::create(
        {.volumes = {
             {.name = "ball", .base = MeshSolid{TriangleMesh::box(), 1, 1}},
             {.name = "tiles", .base = Terrain{.tiling = Tiling{4, -2, 2}}, .size = {4, 4, 4}}}}));
    dig(world, {1, 0, 1}, 0.4);
    return {content_of("karst pack", must(world.bake()))};
}

bool run_stamp(ByteView bytes) {
    const Result<RegionCopy> copy = RegionCopy::from_stamp(with_checksum("karst stamp", bytes));
    if (!copy) return false;
    require(RegionCopy::from_stamp(must(copy->to_stamp())).ok(), "a stamp can be written again");
    World world = must(World::create(small_layout(), {.max_edit_voxels = 1 << 15}));
    Ledger ledger = count_of(world);
    if (const auto pasted = world.edit(Paste{*copy, {0.1, 0, 0}})) add_to(ledger, *pasted);
    require(ledger == count_of(world), "a paste reports what it changes");
    return true;
}

std::vector<Bytes> stamp_samples() {
    Layout layout = small_layout();
    layout.volumes.push_back({.name = "step",
                              .base = Block{},
                              .position = {5, -1, 0},
                              .size = {2, 2, 2},
                              .voxel_size = 0.4});
    World world = must(World::create(layout));
    must(world.edit(Paint{{Sphere{{3, 0, 0}, 1}}, "gold", 50}));
    const RegionCopy copy = must(world.copy_region({{3, -1, -1}, {5, 1, 1}}));
    return {content_of("karst stamp", must(copy.to_stamp()))};
}

// The first byte picks the blob of a save that the others replace.
bool run_save(ByteView bytes) {
    if (bytes.empty()) return false;
    TestStorage storage(small_save());
    auto& [key, value] = *std::next(
        storage.blobs.begin(),
        static_cast<std::ptrdiff_t>(std::to_integer<std::size_t>(bytes[0]) % storage.blobs.size()));
    value = with_checksum(key, bytes.subspan(1));
    static_cast<void>(list_save(storage));
    const auto faults = verify_save(storage);
    Result<World> world = World::create(small_layout(), {.storage = &storage});
    if (!world) return false;
    if (const std::optional<Volume> ground = world->volume("ground")) {
        must(ground->surface(WorldPos{0, 0, 200}));
        static_cast<void>(world->edit(Dig{{Sphere{{2, -1, 2}, 1}}, 3}, {ground->id()}));
    }
    must(world->save());
    return faults && faults->empty();
}

std::vector<Bytes> save_samples() {
    std::vector<Bytes> samples;
    for (const auto& [key, value] : small_save())
        samples.push_back(after(samples.size(), content_of(key, value)));
    return samples;
}

bool run_water_tile(ByteView bytes) {
    ByteReader in(bytes);
    const SharedTile tile = read_levels(in, read_spans(in));
    if (!in.done()) return false;
    ByteWriter out;
    write_summary(out, TileSummary(*tile));
    mesh_near_water({nullptr, nullptr, nullptr, nullptr, tile}, {}, {});
    return true;
}

std::vector<Bytes> water_tile_samples() {
    TestStorage storage;
    World world = must(World::create(small_layout(), {.storage = &storage}));
    must(world.water().pour({-2, 1, 2}, 0.2));
    must(world.save());
    std::vector<Bytes> samples;
    for (const auto& [key, value] : storage.blobs) {
        if (key.find("paged/water/") != std::string::npos)
            samples.push_back(content_of(key, value));
    }
    return samples;
}

/// A server with one player, and all that they have said to each other, each after its channel.
struct Talk : Match {
    Talk()
        : Match(small_layout(),
                {.digger = {.may_build = true, .burst = 9, .supply = SupplyDef{}}}) {
        const auto keep_in = [](std::vector<Bytes>& log) {
            return [&log](Bytes& message, Channel channel) {
                // The count that a bulk message begins with would only hold a damaged one back.
                const ByteView content =
                    ByteView(message).subspan(channel == Channel::bulk ? 1 : 0);
                log.push_back(after(channel == Channel::unreliable ? 1 : 0,
                                    {content.begin(), content.end()}));
            };
        };
        pipe.tamper = keep_in(to_client);
        player.pipe.tamper = keep_in(to_server);
        hash_of(player);
    }

    void say_all() {
        play(world);
        must(world.undo());
        const VolumeId id = must(world.add_volume(
            {.name = "map", .base = Terrain{.heightmap = small_map()}, .size = {3, 3, 3}}));
        must(player.client.place(body_at({}), eye_at({})));
        must(await(player, player.client.use({Tool::dig, {1, -1, 0}})));
        must(world.edit(Explosion{{-2, 0, 2}, 0.5}, {.author = player.client.author()}));
        must(world.edit(Explosion{{0, 20, 0}, 1}));
        break_an_object(world);
        hash_of(player);
        must(world.move_volume(world.fragments().at(0).id, {{1, 8, 0}}));
        const CloudId cloud =
            must(world.smoke().add({{0, 1, 0}, {.extent = {4, 4, 4}, .max_voxels = 30}}));
        player.world().smoke().set_obstacles(
            [](WorldPos from, WorldPos /*to*/) { return from.x > 0; });
        must(world.smoke().open_hole({{{0, 1, 0}, {1, 1, 0}}}));
        step(3);
        must(world.smoke().remove(cloud));
        must(world.water().pour({-2, 1, 2}, 0.5));
        step(3);
        must(world.water().reset());
        move(player, {0, 120, 0});
        hash_of(player);
        dig(world, {-2, 0, -2}, 0.5);
        step(2);
        static_cast<void>(player.world().count());
        hash_of(player);
        must(world.remove_volume(id));
        step();
    }

    std::vector<Bytes> to_client, to_server;
    Player& player = connect();
};

void send_as_told(PipeEnd& from, ByteView bytes) {
    if (bytes.empty()) return;
    from.tamper = {};
    from.send({1}, bytes[0] == std::byte{1} ? Channel::unreliable : Channel::live,
              bytes.subspan(1));
}

bool run_to_client(ByteView bytes) {
    Talk talk;
    send_as_told(talk.pipe, bytes);
    talk.step();
    return bool{talk.player.state};
}

bool run_to_server(ByteView bytes) {
    Talk talk;
    send_as_told(talk.player.pipe, bytes);
    talk.server.update(0.1);
    talk.server.update(0.1);
    return talk.server.stats().clients == 1;
}

template <std::vector<Bytes> Talk::* messages>
std::vector<Bytes> message_samples() {
    Talk talk;
    talk.say_all();
    return talk.*messages;
}

std::vector<Decoder> with_those_of_programs(std::vector<Decoder> decoders) {
    std::ranges::copy(program_decoders(), std::back_inserter(decoders));
    return decoders;
}

}  // namespace

const std::vector<Decoder>& all_decoders() {
    static const std::vector<Decoder> decoders =
        with_those_of_programs({{"chunk", run_chunk, chunk_samples},
                                {"heightmap", run_heightmap, heightmap_samples},
                                {"formula", run_formula, formula_samples},
                                {"edit", run_edit, edit_samples},
                                {"edits_file", run_edits_file, edits_file_samples},
                                {"pack", run_pack, pack_samples},
                                {"stamp", run_stamp, stamp_samples},
                                {"save", run_save, save_samples},
                                {"water_tile", run_water_tile, water_tile_samples},
                                {"to_client", run_to_client, message_samples<&Talk::to_client>},
                                {"to_server", run_to_server, message_samples<&Talk::to_server>}});
    return decoders;
}

}  // namespace karst::test
