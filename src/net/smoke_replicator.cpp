#include "net/smoke_replicator.hpp"

#include "core/checks.hpp"
#include "net/protocol.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t blocks_in_message = 1500;

enum class CloudForm : std::uint8_t { removed, schedule, whole };
enum class SpreadForm : std::uint8_t { own_walls, walls, walls_to_be_continued };

void write_moment(ByteWriter& out, Millis time) {
    const bool is_set = time != never && time != -never;
    out.natural(is_set ? 1 : 0);
    if (is_set) out.integer(time);
}

Millis read_moment(ByteReader& in, Millis unset) {
    return in.natural(1) != 0 ? in.integer(never / 2) : unset;
}

void write_millimetres(ByteWriter& out, WorldPos point) {
    for (const double metres : {point.x, point.y, point.z})
        out.integer(std::llround(metres * 1000));
}

WorldPos read_millimetres(ByteReader& in) {
    const auto metres = [&] {
        return static_cast<double>(in.integer(2000 * static_cast<std::int64_t>(max_coordinate))) /
               1000;
    };
    return {metres(), metres(), metres()};
}

/// People choose round numbers, so up to three zeros at the end are only counted.
void write_round(ByteWriter& out, std::int64_t number) {
    int zeros = 0;
    for (; zeros < 3 && number > 0 && number % 10 == 0; number /= 10) ++zeros;
    out.natural(number < 0 ? 0 : 4 * number + zeros + 1);
}

std::int64_t read_round(ByteReader& in) {
    const auto packed = static_cast<std::int64_t>(in.natural(INT32_MAX)) - 1;
    return packed < 0 ? -1
                      : std::min<std::int64_t>(
                            packed / 4 * std::array{1, 10, 100, 1000}[packed % 4], INT32_MAX);
}

/// A bit for each number that differs from the default, those numbers, and the lists' items.
void write_smoke(ByteWriter& out, const SmokeDef& def) {
    const auto [numbers, items] = numbers_of(def);
    const std::vector<std::int64_t> usual = numbers_of({}).fields;
    std::uint64_t mask = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i)
        mask |= std::uint64_t{numbers[i] != usual[i]} << i;
    out.natural(mask);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] != usual[i]) write_round(out, numbers[i]);
    }
    for (const std::int64_t number : items) write_round(out, number);
}

SmokeDef read_smoke(ByteReader& in) {
    std::vector<std::int64_t> numbers = numbers_of({}).fields;
    const std::uint64_t mask = in.natural((1U << numbers.size()) - 1);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if ((mask >> i & 1) != 0) numbers[i] = read_round(in);
    }
    SmokeDef def = smoke_of(numbers, [&] { return read_round(in); });
    // A list that is too long comes out empty.
    if (numbers_of(def).fields != numbers) in.fail();
    return def;
}

template <class Space>
void write_grid_position(ByteWriter& out, GridPos<Space> at) {
    out.integer(at.x).integer(at.y).integer(at.z);
}

template <class Space>
GridPos<Space> read_grid_position(ByteReader& in, const GridBox<Space>& box) {
    const auto part = [&] { return static_cast<std::int32_t>(in.integer(INT16_MAX)); };
    const GridPos<Space> at{part(), part(), part()};
    if (!box.contains(at)) in.fail();
    return at;
}

/// What makes the one the other. A block with no walls takes one out.
WallMap difference(const WallMap& from, const WallMap& to) {
    WallMap changed;
    for (const auto& [block, walls] : from) {
        if (!to.contains(block)) changed[block] = {};
    }
    for (const auto& [block, walls] : to) {
        if (!from.contains(block) || from.at(block) != walls) changed[block] = walls;
    }
    return changed;
}

ByteWriter cloud_message(CloudId id, CloudForm form) {
    ByteWriter out = message(ToClient::cloud);
    out.natural(id.value).natural(static_cast<std::uint64_t>(form));
    return out;
}

}  // namespace

void SmokeReplicator::send_all(WorldPos player) {
    player_ = player;
    std::erase_if(told_, [&](const auto& it) {
        if (clouds_.all().contains(it.first)) return false;
        connection_.live(cloud_message(it.first, CloudForm::removed).bytes());
        return true;
    });
    for (const auto& [id, cloud] : clouds_.all()) send(cloud);
    send_holes();
}

void SmokeReplicator::send(const CloudState& cloud) {
    const bool is_near = player_ && length(cloud.lattice.origin - *player_) <=
                                        range_ + length(cloud.smoke.extent) / 2;
    if ((!is_near && !told_.contains(cloud.id)) || !connection_.keeps_up()) return;
    Told& told = told_[cloud.id];
    auto next = std::ranges::find(cloud.spreads, told.last);
    const bool is_whole = told.is_due || told.generation != cloud.generation ||
                          (told.last && next == cloud.spreads.end());
    if (is_whole || told.schedule != cloud.schedule) {
        ByteWriter out = cloud_message(cloud.id, is_whole ? CloudForm::whole : CloudForm::schedule);
        write_moment(out, cloud.schedule.started);
        write_moment(out, cloud.schedule.stopped);
        if (is_whole) {
            write_millimetres(out.natural(cloud.seed), cloud.lattice.origin);
            write_smoke(out, cloud.smoke);
            told = {.is_fed = told.is_fed, .is_due = false};
        }
        told.schedule = cloud.schedule;
        told.generation = cloud.generation;
        connection_.live(out.bytes());
    }
    next = told.last ? std::next(next) : cloud.spreads.begin();
    // No client can tell what its walls were before the last change.
    if (cloud.spreads.end() - next > 1 && !told.is_fed) return feed_walls(cloud.id);
    for (; next != cloud.spreads.end(); ++next) {
        send_spread(cloud, **next, told);
        told.last = *next;
    }
}

void SmokeReplicator::feed_walls(CloudId id) {
    const auto found = told_.find(id);
    if (found == told_.end() || std::exchange(found->second.is_fed, true)) return;
    found->second.is_due = true;
    if (clouds_.all().contains(id)) send(clouds_.all().at(id));
}

void SmokeReplicator::send_spread(const CloudState& cloud, const Spread& spread, Told& told) {
    const Spread::Cause& cause = spread.cause();
    WallMap left = told.is_fed
                       ? difference(told.last ? told.last->cause().walls : WallMap(), cause.walls)
                       : WallMap();
    do {
        const SpreadForm form = !told.is_fed ? SpreadForm::own_walls
                                : left.size() <= blocks_in_message
                                    ? SpreadForm::walls
                                    : SpreadForm::walls_to_be_continued;
        ByteWriter out = message(ToClient::spread);
        write_moment(out.natural(cloud.id.value).natural(static_cast<std::uint64_t>(form)),
                     cause.since);
        write_grid_position(out.natural(spread.checksum()), cause.source);
        for (std::size_t i = 0; i < blocks_in_message && !left.empty(); ++i) {
            const auto block = left.extract(left.begin());
            write_grid_position(out, block.key());
            for (const std::uint64_t bits : block.mapped()) out.fixed(bits);
        }
        connection_.live(out.bytes());
    } while (!left.empty());
}

void SmokeReplicator::send_holes() {
    const std::deque<TimedHole>& holes = clouds_.holes();
    if (!connection_.keeps_up()) return;
    for (auto it = std::ranges::upper_bound(holes, last_hole_, {}, &TimedHole::serial);
         it != holes.end(); ++it) {
        last_hole_ = it->serial;
        const SmokeHole& hole = it->hole;
        const auto is_pierced = [&](const auto& told) {
            const Lattice& lattice = clouds_.all().at(told.first).lattice;
            return touches(hole, lattice.bounds_of(lattice.box));
        };
        if (std::ranges::none_of(told_, is_pierced)) continue;
        ByteWriter out = message(ToClient::hole);
        write_millimetres(out.integer(it->opened).natural(to_millis(hole.seconds)),
                          hole.shape.from);
        write_millimetres(out, hole.shape.to);
        out.real(hole.shape.radius);
        if (hole.end_radius) out.real(*hole.end_radius);
        connection_.live(out.bytes());
    }
}

void SmokeReplica::receive_cloud(ByteReader& in) {
    const auto id = read_id<CloudId>(in);
    const CloudForm form = in.choice(CloudForm::whole);
    if (form != CloudForm::schedule) walls_.erase(id);
    if (form == CloudForm::removed) {
        asked_.erase(id);
        return clouds_.remove(id);
    }
    const Schedule schedule{read_moment(in, never), read_moment(in, never)};
    if (form == CloudForm::whole) {
        const auto seed = static_cast<std::uint32_t>(in.natural(UINT32_MAX));
        const WorldPos origin = read_millimetres(in);
        const SmokeDef smoke = read_smoke(in);
        if (in.failed() || !check(smoke) || clouds_.all().size() > 2 * Smoke::max_clouds)
            return in.fail();
        clouds_.put({id, origin, smoke, seed});
    }
    const Result<CloudState*> cloud = clouds_.find(id);
    if (!cloud) return in.fail();
    clouds_.reschedule(**cloud, schedule);
}

CloudId SmokeReplica::receive_spread(ByteReader& in) {
    const Result<CloudState*> found = clouds_.find(read_id<CloudId>(in));
    if (!found) {
        in.fail();
        return {};
    }
    CloudState& cloud = **found;
    const SpreadForm form = in.choice(SpreadForm::walls_to_be_continued);
    Spread::Cause cause{read_moment(in, -never)};
    const std::uint64_t checksum = in.natural(UINT32_MAX);
    cause.source = read_grid_position(in, cloud.lattice.box);
    while (!in.at_end() && !in.failed()) {
        const BlockPos block = read_grid_position(in, cloud.lattice.blocks());
        walls_[cloud.id][block] = {in.fixed(), in.fixed(), in.fixed()};
    }
    if (in.failed() || form == SpreadForm::walls_to_be_continued) return {};
    if (form == SpreadForm::walls) cause.walls = walls_[cloud.id];
    const bool is_right =
        clouds_.put_spread(cloud, std::move(cause), form == SpreadForm::walls).checksum() ==
        checksum;
    return !is_right && asked_.insert(cloud.id).second ? cloud.id : CloudId{};
}

void SmokeReplica::receive_hole(ByteReader& in) {
    const Millis opened = in.integer(never / 2);
    SmokeHole hole{.seconds = static_cast<double>(in.natural(INT32_MAX)) / 1000};
    hole.shape = {read_millimetres(in), read_millimetres(in), in.real()};
    if (!in.at_end()) hole.end_radius = in.real();
    if (in.failed() || !check(hole)) return in.fail();
    clouds_.put_hole(hole, opened);
}

}  // namespace karst::detail
