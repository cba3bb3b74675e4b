#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <karst/world.hpp>

#include "support/must.hpp"
#include "support/random.hpp"

namespace karst::test {

/// Whether the call failed with the code, and said the words.
template <class T>
testing::AssertionResult fails(const Result<T>& result, ErrorCode code,
                               std::string_view words = {}) {
    if (result) return testing::AssertionFailure() << "it succeeded";
    if (result.error().code == code && result.error().message.find(words) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "code " << static_cast<int>(result.error().code) << ": " << result.error().message;
}

/// Stone below y = 0, in voxels of 0.5 m.
VolumeDef flat_ground(Vec3 size = {64, 32, 64});
World make_world(const VolumeDef& volume, const WorldOptions& options = {});

/// The default materials, with stone that takes 2 hits and gold that takes 3, and "bedrock".
std::vector<MaterialDef> hard_materials();

/// One or two small volumes of any kind, place, turn and voxel size, near the origin.
Layout random_layout(Random& random);
/// Any edit near the origin, with the names of the default materials.
Edit random_edit(Random& random);
/// A random layout in random styles, after a few random edits.
World random_world(Random& random);

EditResult dig(World& world, WorldPos centre, double radius);
EditResult build(World& world, WorldPos centre, double radius,
                 const std::string& material = "stone");
bool is_solid(const World& world, WorldPos point);
double ground_height(const World& world, double x, double z);

/// Voxels by volume and material name, without those that are zero.
using Ledger = std::map<std::pair<std::uint32_t, std::string>, std::int64_t>;
void add_to(Ledger& ledger, const Amounts& amounts, int sign = 1);
void add_to(Ledger& ledger, const EditResult& result);
Ledger count_of(const World& world);

}  // namespace karst::test
