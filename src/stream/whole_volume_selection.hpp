#pragma once

#include <set>

#include "stream/selection.hpp"

namespace karst::detail {

/// Visuals of an object or a fragment: all of it, wherever it and the viewers are. Its first pieces
/// count as an edit, so that they come in the batch that takes its rock out of its parent.
class WholeVolumeSelection final : public Selection {
public:
    using Selection::Selection;

    Result<> follow(const Viewers& /*viewers*/, const Deadline& /*deadline*/) override {
        return {};
    }
    bool is_following(const Viewers& /*viewers*/) const override { return true; }
    std::int64_t steps_left() const override { return 0; }
    std::optional<Priority> next() const override { return {}; }
    void step() override {}
    void mark(std::span<const ChangedRegion> touches) override;
    void mark_all() override { is_all_stale_ = true; }
    bool has_changes() const override { return is_all_stale_ || !stale_.empty(); }
    Result<> prepare(const Deadline& deadline) override;
    std::vector<PieceRequest> orders() const override;
    void take(std::vector<PieceId>& dropped) override;

    void delivered() override { is_out_ = false; }

private:
    std::set<PieceId> stale_;
    bool is_all_stale_ = true;
    bool is_out_ = false;  ///< Whether pieces are being meshed that are not yet on show.
};

}  // namespace karst::detail
