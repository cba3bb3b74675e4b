#include "game/messages.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

namespace karst::game {
namespace {

/// Metres in one step of another player's offset.
constexpr double offset_unit = 0.02;

template <class T>
using Word = std::conditional_t<
    sizeof(T) == 8, std::uint64_t,
    std::conditional_t<sizeof(T) == 4, std::uint32_t,
                       std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint8_t>>>;

/// Little-endian. One list of fields serves it and the Decoder.
struct Encoder {
    template <class T>
    void number(const T& value, double /*most*/ = 0) {
        const auto word = std::bit_cast<Word<T>>(value);
        if (size + sizeof word > bytes.size()) bytes.resize(2 * size + 64);
        std::byte* const next = &bytes[std::exchange(size, size + sizeof word)];
        for (std::size_t i = 0; i < sizeof word; ++i)
            next[i] = static_cast<std::byte>(word >> 8 * i);
    }
    void flag(const bool& value) { number(static_cast<std::uint8_t>(value)); }
    template <class Enum>
    void choice(const Enum& value, Enum /*last*/) {
        number(static_cast<std::uint8_t>(value));
    }
    void offset(const double& value, double from) {
        const double steps = (value - from) / offset_unit;
        number(static_cast<std::int16_t>(steps + std::copysign(0.5, steps)));
    }
    void require(bool /*holds*/) {}
    template <class List, class Each>
    void rest(List& list, Each&& each) {
        std::ranges::for_each(list, each);
    }

    Bytes bytes;
    std::size_t size = 0;  ///< Of those that are written.
};

struct Decoder {
    /// `most` bounds a real.
    template <class T>
    void number(T& value, double most = 0) {
        std::uint64_t word = 0;
        failed = failed || bytes.size() < sizeof value;
        if (failed) return;
        for (std::size_t i = 0; i < sizeof value; ++i)
            word |= static_cast<std::uint64_t>(bytes[i]) << 8 * i;
        bytes = bytes.subspan(sizeof value);
        value = std::bit_cast<T>(static_cast<Word<T>>(word));
        if constexpr (std::is_floating_point_v<T>) failed = !(std::abs(value) <= most);
    }
    void flag(bool& value) {
        std::uint8_t byte = 0;
        number(byte);
        value = byte != 0;
    }
    template <class Enum>
    void choice(Enum& value, Enum last) {
        std::uint8_t byte = 0;
        number(byte);
        failed = failed || byte > static_cast<std::uint8_t>(last);
        if (!failed) value = static_cast<Enum>(byte);
    }
    void offset(double& value, double from) {
        std::int16_t steps = 0;
        number(steps);
        value = from + steps * offset_unit;
    }
    void require(bool holds) { failed = failed || !holds; }
    template <class List, class Each>
    void rest(List& list, Each&& each) {
        while (!bytes.empty() && !failed) {
            list.push_back({});
            each(list.back());
        }
    }

    ByteView bytes;
    bool failed = false;
};

void visit_fields(auto& coder, WorldPos& position) {
    for (double* metres : {&position.x, &position.y, &position.z})
        coder.number(*metres, 2 * max_coordinate);
}

/// To the end of the message.
void visit_text(auto& coder, std::string& text) {
    coder.rest(text, [&](char& letter) { coder.number(letter); });
}

void visit_fields(auto& coder, InputHistory& message) {
    coder.rest(message.strides, [&](InputStep& stride) {
        coder.number(stride.seconds, InputStep::longest);
        coder.number(stride.x, 1e6);
        coder.number(stride.z, 1e6);
        coder.flag(stride.jump);
        coder.flag(stride.dive);
    });
}

void visit_fields(auto& coder, ReportRequest& message) { coder.number(message.ticks); }

void visit_fields(auto& coder, PlayerSnapshot& message) {
    coder.number(message.serial);
    coder.number(message.strides_done);
    visit_fields(coder, message.state.feet);
    coder.number(message.state.fall_speed, player_body.max_fall_speed);
    coder.flag(message.state.on_ground);
    coder.flag(message.state.is_swimming);
    coder.number(message.state.platform.value);
    Vec3& foothold = message.state.foothold;
    for (double* metres : {&foothold.x, &foothold.y, &foothold.z})
        coder.number(*metres, 8 * max_coordinate);
    coder.rest(message.others, [&](OtherPlayer& other) {
        coder.number(other.author.value);
        for (const auto axis : {&WorldPos::x, &WorldPos::y, &WorldPos::z})
            coder.offset(other.feet.*axis, message.state.feet.*axis);
    });
}

void visit_fields(auto& coder, GroundPart& message) {
    coder.rest(message.bytes, [&](std::byte& byte) { coder.number(byte); });
}

void visit_fields(auto& coder, Report& message) {
    visit_fields(coder, message.feet);
    coder.number(message.hash);
    for (double* seconds : {&message.median_tick, &message.slow_tick, &message.worst_tick})
        coder.number(*seconds, 1e9);
    coder.number(message.memory);
    coder.number(message.worst_backlog, 1e12);
    coder.number(message.processor_seconds, 1e12);
}

void visit_fields(auto& coder, ActionMessage& message) {
    coder.choice(message.kind, Act::boulder);
    for (double* part : {&message.aim.x, &message.aim.y, &message.aim.z}) coder.number(*part, 2);
}

void visit_fields(auto& coder, ProjectileSnapshot& message) {
    coder.number(message.tick);
    coder.rest(message.projectiles, [&](Projectile& projectile) {
        coder.choice(projectile.kind, Act::boulder);
        visit_fields(coder, projectile.position);
    });
}

void visit_fields(auto& coder, ActionReply& message) {
    coder.flag(message.is_refused);
    coder.choice(message.reason.code, ErrorCode::not_loaded);
    visit_text(coder, message.reason.message);
}

void visit_fields(auto& coder, SkyDef& sky) {
    const auto amount = [&](double& value, double most) {
        coder.number(value, most);
        coder.require(value >= 0);
    };
    for (double* part : {&sky.sun_direction.x, &sky.sun_direction.y, &sky.sun_direction.z})
        coder.number(*part, max_coordinate);
    coder.require(length(sky.sun_direction) > 0);
    for (double& part : sky.sun_colour) amount(part, 1);
    amount(sky.sun_strength, SkyDef::max_sun_strength);
    double fog = sky.fog_distance.value_or(0);
    amount(fog, max_coordinate);
    sky.fog_distance = fog >= 1 ? std::optional(fog) : std::nullopt;
    for (double& part : sky.fog_colour) amount(part, 1);
}

void visit_fields(auto& coder, Presentation& message) {
    bool looks = message.look_at.has_value();
    WorldPos target = message.look_at.value_or(WorldPos{});
    coder.flag(looks);
    visit_fields(coder, target);
    if (looks) message.look_at = target;
    visit_fields(coder, message.sky);
    visit_text(coder, message.hint);
    coder.require(message.hint.size() <= Scene::max_hint_bytes);
}

}  // namespace

Bytes encode(Message message) {
    Encoder out;
    out.number(static_cast<std::uint8_t>(message.index()));
    std::visit([&](auto& fields) { visit_fields(out, fields); }, message);
    out.bytes.resize(out.size);
    return std::move(out.bytes);
}

std::optional<Message> decode(ByteView bytes) {
    const std::array<Message, std::variant_size_v<Message>> blanks = {
        InputHistory{},  ReportRequest{},      PlayerSnapshot{}, GroundPart{},  Report{},
        ActionMessage{}, ProjectileSnapshot{}, ActionReply{},    Presentation{}};
    Decoder in{bytes};
    std::uint8_t kind = 0;
    in.number(kind);
    if (in.failed || kind >= blanks.size()) return {};
    Message message = blanks[kind];
    std::visit([&](auto& fields) { visit_fields(in, fields); }, message);
    return !in.failed && in.bytes.empty() ? std::optional(std::move(message)) : std::nullopt;
}

}  // namespace karst::game
