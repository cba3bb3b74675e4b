#pragma once

#include <map>

#include <karst/world.hpp>

namespace karst::test {

/// Directed edges that no opposite edge cancels: 0 for a closed surface.
std::size_t open_edges(const Surface& surface);
/// Positive if a closed surface faces outward.
double enclosed_volume(const Surface& surface);

/// The pieces that a host has after applying every batch.
class Screen {
public:
    void show(World& world);
    void finish(World& world);

    const std::map<PieceId, Piece>& pieces() const { return pieces_; }
    /// All of them, joined where their vertices have the same place on the vertex grid.
    Surface joined() const;
    bool shows_the_same_as(const Screen& other) const;

private:
    std::map<PieceId, Piece> pieces_;
};

}  // namespace karst::test
