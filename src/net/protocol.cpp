#include "net/protocol.hpp"

#include <algorithm>
#include <cmath>

#include "core/hash.hpp"
#include "core/maths.hpp"

namespace karst::detail {
namespace {

/// Names are 255 bytes at most, so what is cut off a longer one cannot make it another's.
constexpr std::size_t max_name_sent = 256;
constexpr std::size_t max_error_sent = 2000;

enum class Seen : std::uint8_t { nothing, eye, prediction, rock };

}  // namespace

const VolumeState* read_volume(ByteReader& in, const VolumeSet& volumes) {
    const VolumeState* volume = volumes.find(read_id<VolumeId>(in));
    if (volume == nullptr) in.fail();
    return volume;
}

void write_time(ByteWriter& out, double seconds) {
    out.natural(std::llround(std::clamp(seconds, 0.0, 1e12) * 1e6));
}

double read_time(ByteReader& in) {
    return static_cast<double>(in.natural(1'000'000'000'000'000'000)) / 1e6;
}

void write_use(ByteWriter& out, const ToolUse& use) {
    const ToolRequest& request = use.request;
    out.natural(static_cast<std::uint64_t>(request.tool));
    for (const double part : parts(request.aim)) out.real(part);
    out.natural(static_cast<std::uint64_t>(request.brush));
    for (const std::string* name : {&request.material, &request.interior, &request.owner})
        out.text(std::string_view(*name).substr(0, max_name_sent));
    out.natural(request.point ? 1 : 0);
    if (request.point) out.real(request.point->x).real(request.point->y).real(request.point->z);
    write_time(out, use.time);
    write_time(out, use.lag);
    const Seen seen = !use.eye            ? Seen::nothing
                      : !use.is_predicted ? Seen::eye
                      : use.distance      ? Seen::rock
                                          : Seen::prediction;
    out.natural(static_cast<std::uint64_t>(seen));
    if (use.eye) out.real(use.eye->x).real(use.eye->y).real(use.eye->z);
    if (seen == Seen::rock) out.real(*use.distance);
}

ToolUse read_use(ByteReader& in) {
    ToolUse use;
    ToolRequest& request = use.request;
    request.tool = in.choice(Tool::leave);
    request.aim = {in.real(), in.real(), in.real()};
    request.brush = in.choice(Brush::terrace);
    for (std::string* name : {&request.material, &request.interior, &request.owner}) {
        *name = in.text();
        if (name->size() > max_name_sent) in.fail();
    }
    if (in.natural(1) != 0) request.point = WorldPos{in.real(), in.real(), in.real()};
    use.time = read_time(in);
    use.lag = read_time(in);
    const Seen seen = in.choice(Seen::rock);
    if (seen >= Seen::eye) use.eye = WorldPos{in.real(), in.real(), in.real()};
    use.is_predicted = seen >= Seen::prediction;
    if (seen == Seen::rock) use.distance = in.real();
    return use;
}

void write_amounts(ByteWriter& out, const Amounts& amounts) {
    out.natural(amounts.size());
    for (const Amount& amount : amounts) {
        out.natural(amount.volume.value).byte(amount.material.value).natural(amount.voxels);
    }
}

Amounts read_amounts(ByteReader& in, const VolumeSet& volumes) {
    Amounts amounts;
    for (std::size_t left = in.count(); left > 0; --left) {
        // A reply may come after its volume has gone.
        const VolumeState* volume = volumes.find(read_id<VolumeId>(in));
        MaterialCounts census{};
        const std::uint8_t material = in.byte();
        census[material] = static_cast<std::int64_t>(in.natural(INT32_MAX));
        if (volume != nullptr) volume->report(census, amounts);
    }
    return amounts;
}

void write_result(ByteWriter& out, const Result<EditResult>& result) {
    out.natural(result ? (result->changed ? 2 : 1) : 0);
    if (!result) {
        out.natural(static_cast<std::uint64_t>(result.error().code));
        out.text(std::string_view(result.error().message).substr(0, max_error_sent));
        return;
    }
    write_amounts(out, result->dug);
    write_amounts(out, result->built);
    write_amounts(out, result->fell);
    write_amounts(out, result->carved);
}

Result<EditResult> read_result(ByteReader& in, const VolumeSet& volumes) {
    const std::uint64_t outcome = in.natural(2);
    if (outcome == 0) return Error{in.choice(ErrorCode::not_loaded), in.text()};
    return EditResult{outcome == 2,
                      read_amounts(in, volumes),
                      read_amounts(in, volumes),
                      read_amounts(in, volumes),
                      {},
                      read_amounts(in, volumes)};
}

// Both sides have one palette, so this needs none of the work of a hash by names.
Bytes hash_record(const ChunkChanges& record) {
    std::uint64_t sum = 0;
    const auto add = [&](const auto& values) {
        sum = hash_bytes(std::as_bytes(std::span(values)), sum);
    };
    for (const auto& [position, before, after, box] : record) {
        add(std::array{position.x, position.y, position.z});
        add(after->distance);
        add(after->material);
        add(after->wear);
        add(after->blend);
    }
    Bytes bytes = ByteWriter().fixed(sum).take();
    bytes.resize(record_hash_bytes);
    return bytes;
}

}  // namespace karst::detail
