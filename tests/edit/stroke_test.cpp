// What holds for any stroke, voxel by voxel. brush_test.cpp has what each brush does.
#include "core/maths.hpp"
#include "edit/brush_image.hpp"
#include "edit/sculpt.hpp"
#include "support/lone_volume.hpp"
#include "support/property.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;

constexpr std::uint8_t soft = 2, hard = 3, bedrock = 1;

/// Small hills of soft rock over hard rock over bedrock.
Layout layered_hills(Random& random) {
    const VolumeDef def{.name = "hills",
                        .base = Terrain{.preset = Preset::hills,
                                        .seed = static_cast<std::uint64_t>(random.below(99)),
                                        .layers = {{"soft", 2}, {"hard", 1}}},
                        .size = {20, 16, 20},
                        .voxel_size = 1,
                        .fill = "bedrock"};
    return {{{.name = "bedrock", .hardness = 0}, {.name = "soft"}, {.name = "hard", .hardness = 3}},
            {def}};
}

Solid random_sphere(Random& random) {
    const double radius = random.between(1, 5);
    return Solid::of(Solid::Kind::sphere, random.offset(7), {radius, radius, radius});
}

Stroke random_stroke(Random& random) {
    const Solid place = random_sphere(random);
    Stroke stroke{.kind = static_cast<Stroke::Kind>(random.below(8)),
                  .centre = place.centre,
                  .radius = place.half_size[0] * 2,
                  .falloff = static_cast<std::uint8_t>(random.below(256)),
                  .pass_count = 1 + random.below(16),
                  .first_pass = UINT32_MAX - random.below(20),
                  .material = {std::array<std::uint8_t, 3>{0, soft, hard}[random.below(3)]}};
    stroke.step = static_cast<std::int32_t>(random.between(-1, 1) * Stroke::max_step(stroke.kind));
    if (stroke.is_prism()) {
        stroke.up = random.below(2) == 0 ? y_axis : to_axis(random.offset(1));
        stroke.half_height = stroke.radius;
    }
    if (stroke.kind == Stroke::Kind::level) {
        stroke.run = random_sphere(random).centre;
        stroke.levels = {-random.below(3000), random.below(3000)};
    } else if (stroke.kind == Stroke::Kind::noise) {
        stroke.wavelength += random.below(4000);
        stroke.seed = random.below(1000);
        stroke.octaves += random.below(3);
    } else if (stroke.kind == Stroke::Kind::erode) {
        stroke.seed = random.below(1000);
        stroke.origin = {random.below(99), -random.below(99)};
    } else if (stroke.kind == Stroke::Kind::slump) {
        stroke.slope = 1 + random.below(600);
    } else if (stroke.kind == Stroke::Kind::terrace) {
        stroke.rise += random.below(4000);
        stroke.levels[0] = -random.below(3000);
    }
    return stroke;
}

/// A copy of all of a field, and more.
class Voxels {
public:
    explicit Voxels(const Field& field) {
        grid_.reset(field.extent().grown(2));
        field.read(grid_.view());
    }

    Steps distance(VoxelPos at) const { return grid_.distance()[grid_.box().index(at)]; }
    std::uint8_t material(VoxelPos at) const { return grid_.material()[grid_.box().index(at)]; }
    bool is_bare(VoxelPos at) const {
        for (int side = 0; side < 6; ++side) {
            VoxelPos other = at;
            other[side / 2] += side % 2 * 2 - 1;
            if (distance(other) >= 0) return true;
        }
        return false;
    }

    /// Visits the voxels that differ.
    template <class Visit>
    int compare(const Voxels& other, Visit&& visit) const {
        int count = 0;
        grid_.box().for_each([&](VoxelPos at) {
            if (distance(at) == other.distance(at) && material(at) == other.material(at)) return;
            ++count;
            if (!testing::Test::HasFailure()) visit(at);
        });
        return count;
    }
    int differences(const Voxels& other) const {
        return compare(other, [](VoxelPos) {});
    }

private:
    Grid grid_;
};

void expect_materials_kept(const Voxels& before, const Voxels& after, VoxelPos at) {
    EXPECT_EQ(after.material(at) != 0, after.distance(at) < 0);
    EXPECT_EQ(after.material(at) == bedrock, before.material(at) == bedrock);
    if (before.material(at) == bedrock && before.is_bare(at)) {
        EXPECT_LE(after.distance(at), before.distance(at));
    }
}

TEST(Stroke, KeepsToItsBoxTheBoundsAndTheClipsAndLeavesBedrock) {
    int changed = 0;
    for_all_seeds(40, [&](Random& random) {
        const LoneVolume volume(layered_hills(random));
        Draft draft(volume);
        for (int i = 0; i < 6; ++i) {
            const Stroke stroke = random_stroke(random);
            const Solid clip = random_sphere(random);
            const Voxels before(draft);
            sculpt(stroke, volume.palette(), {&clip, 1}, draft);
            const Voxels after(draft);
            changed += before.compare(after, [&](VoxelPos at) {
                EXPECT_TRUE(stroke.box().contains(at));
                expect_materials_kept(before, after, at);
                if (before.distance(at) < 0 || after.distance(at) >= 0) return;
                EXPECT_TRUE(volume.bounds().contains(at));
                EXPECT_GT(length(centre_of(at) - clip.centre_in_voxels()),
                          clip.half_size_in_voxels().x - 1e-3);
            });
        }
    });
    EXPECT_GT(changed, 10'000);
}

TEST(Stroke, PassesGiveTheSameVoxelsOneByOneAndOnEveryVectorTarget) {
    for_all_seeds(60, [](Random& random) {
        const LoneVolume volume(layered_hills(random));
        Stroke stroke = random_stroke(random);
        if (random.below(3) == 0) {
            stroke.image = std::make_shared<const BrushImage>(
                Heightmap{2, 2, {1, 0, 2, 3}}, in_voxels(stroke.radius), 0.2, Vec3{0.6, 0, 0.8},
                Vec3{-0.8, 0, 0.6});
            stroke.half_height = stroke.radius;
        }
        Draft one_by_one(volume);
        for (int pass = 0; pass < stroke.passes(); ++pass) {
            Stroke single = stroke;
            single.pass_count = 1;
            *single.first_pass += pass;
            sculpt(single, volume.palette(), {}, one_by_one);
        }
        const Voxels expected(one_by_one);
        for_each_vector_target([&] {
            Draft at_once(volume);
            sculpt(stroke, volume.palette(), {}, at_once);
            EXPECT_EQ(expected.differences(Voxels(at_once)), 0);
        });
    });
}

TEST(Stroke, DigSmoothingRemovesOnlySoftRockInItsBox) {
    int removed = 0;
    for_all_seeds(40, [&](Random& random) {
        const LoneVolume volume(layered_hills(random));
        Draft draft(volume);
        sculpt(random_stroke(random), volume.palette(), {}, draft);
        const Solid dug = random_sphere(random);
        const DigSmoothing smoothing{dug.half_size[0] * 2, 255, 200, to_axis(random.offset(1))};
        const Voxels before(draft);
        smooth_dig(smoothing, {&dug, 1}, volume.palette(), draft);
        const Voxels after(draft);
        before.compare(after, [&](VoxelPos at) {
            EXPECT_TRUE(smoothing.box_around(dug).contains(at));
            EXPECT_GT(after.distance(at), before.distance(at));
            expect_materials_kept(before, after, at);
            if (before.material(at) == after.material(at)) return;
            EXPECT_EQ(before.material(at), soft);
            ++removed;
        });
    });
    EXPECT_GT(removed, 0);
}

Bytes bytes_of(const Stroke& stroke) {
    ByteWriter out;
    write_stroke(out, stroke);
    return out.take();
}

TEST(Stroke, ReadsBackAsWrittenAndFailsWhenCutShort) {
    for_all_seeds(50, [](Random& random) {
        const LoneVolume volume(layered_hills(random));
        Stroke stroke = random_stroke(random);
        if (random.below(2) == 0) stroke.first_pass.reset();
        const Bytes bytes = bytes_of(stroke);
        for (std::size_t size = 0; size <= bytes.size(); ++size) {
            ByteReader in(ByteView(bytes).first(size));
            const Stroke read = read_stroke(in, volume.palette());
            EXPECT_EQ(in.done() && read == stroke, size == bytes.size());
            EXPECT_EQ(in.failed(), size < bytes.size());
        }
    });
}

TEST(Stroke, DamagedBytesFailOrGiveAStrokeThatKeepsTheRules) {
    for_all_seeds(200, [](Random& random) {
        const LoneVolume volume(layered_hills(random));
        Bytes bytes = bytes_of(random_stroke(random));
        bytes[random.below(static_cast<int>(bytes.size()))] =
            static_cast<std::byte>(random.below(256));
        ByteReader in(bytes);
        const Stroke stroke = read_stroke(in, volume.palette());
        EXPECT_LE(stroke.work(), Stroke::max_work);
        Draft draft(volume);
        sculpt(stroke, volume.palette(), {}, draft);
        const Voxels before(volume);
        const Voxels after(draft);
        before.compare(after, [&](VoxelPos at) { expect_materials_kept(before, after, at); });
    });
}

TEST(Stroke, TooMuchWorkOrAMaterialThatCannotBePlacedIsNotRead) {
    Random random(1);
    const LoneVolume volume(layered_hills(random));
    for (const Stroke& stroke :
         {Stroke{.radius = Solid::max_length}, Stroke{.pass_count = Stroke::max_passes},
          Stroke{.step = Stroke::step_unit}, Stroke{.material = {bedrock}}, Stroke{.material = {4}},
          Stroke{.up = {}}}) {
        const Bytes bytes = bytes_of(stroke);
        ByteReader in(bytes);
        read_stroke(in, volume.palette());
        EXPECT_TRUE(in.failed());
    }
}

TEST(Stroke, SmoothingReadsBackAndTakesOneByteWhenOff) {
    for (const DigSmoothing& smoothing : {DigSmoothing{}, DigSmoothing{5000, 9, 200, {1, -2, 3}}}) {
        ByteWriter out;
        write_smoothing(out, smoothing);
        EXPECT_EQ(out.bytes().size() == 1, smoothing.radius == 0);
        ByteReader in(out.bytes());
        EXPECT_EQ(read_smoothing(in), smoothing);
        EXPECT_TRUE(in.done());
    }
}

}  // namespace
}  // namespace karst::test
