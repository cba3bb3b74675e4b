#pragma once

#include <karst/server.hpp>

#include "net/protocol.hpp"
#include "rules/diggers.hpp"
#include "volume/voxel_history.hpp"

namespace karst::detail {

/// Runs one client's uses of its tool. It believes what the client saw only as far as the server's
/// own record bears that out.
class RequestValidator {
public:
    RequestValidator(AuthorId author, Diggers& diggers, const VoxelHistory& past,
                     const ServerDef& def)
        : author_(author), diggers_(diggers), past_(past), def_(def) {
        diggers.set_clock(author, [&past] { return past.now(); });
    }

    Result<EditResult> run(const ToolUse& use, double now);

private:
    /// The player's own, moved to the eye that the client gave.
    Result<std::optional<PlayerPose>> stance_for(const ToolUse& use, double now) const;
    Result<std::optional<Hit>> cast(const Ray& ray, const ToolUse& use, double now) const;

    AuthorId author_;
    Diggers& diggers_;
    const VoxelHistory& past_;
    const ServerDef& def_;
};

/// Metres by which two machines may differ on where an aim meets the same rock.
inline constexpr double aim_tolerance = 0.02;

}  // namespace karst::detail
