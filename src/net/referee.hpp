#pragma once

#include <karst/server.hpp>

#include "net/protocol.hpp"
#include "rules/diggers.hpp"
#include "volume/past_ground.hpp"

namespace karst::detail {

/// Runs one client's uses of its tool. It believes what the client saw only as far as the server's
/// own record bears that out.
class Referee {
public:
    Referee(AuthorId author, Diggers& diggers, const PastGround& past, const ServerDef& def)
        : author_(author), diggers_(diggers), past_(past), def_(def) {
        diggers.set_clock(author, [&past] { return past.now(); });
    }

    Result<EditResult> run(const Use& use, double now);

private:
    /// The player's own, moved to the eye that the client gave.
    Result<std::optional<Stance>> stance_for(const Use& use, double now) const;
    Result<std::optional<Hit>> cast(const Ray& ray, const Use& use, double now) const;

    AuthorId author_;
    Diggers& diggers_;
    const PastGround& past_;
    const ServerDef& def_;
};

/// Metres by which two machines may differ on where an aim meets the same rock.
inline constexpr double aim_tolerance = 0.02;

}  // namespace karst::detail
