#include "water/surface_mesher.hpp"

namespace karst::detail {
namespace {

/// Columns around the tile: one for its outermost quads, and one for their normals and banks.
constexpr int window_margin = 2, window_side = tile_side + 2 * window_margin;
constexpr std::uint32_t no_vertex = UINT32_MAX;

/// Joins the tops of the water in each four columns. A corner that has none of that water is a
/// bank, into which the surface runs on, or lower ground, to which it falls. A quad belongs to the
/// tile that has its highest water.
class NearMesher {
public:
    NearMesher(const TileBlock& tiles, const WaterGrid& grid)
        : grid_(grid), metre_(static_cast<float>(grid.metres(1))) {
        tops_.reserve(columns_.size());
        for (int z = 0; z < window_side; ++z) {
            for (int x = 0; x < window_side; ++x) {
                const TilePos tile = tile_of(x - window_margin, z - window_margin);
                read_column(x, z, tiles[(tile.z + 1) * 3 + tile.x + 1].get());
            }
        }
    }

    WaterPiece mesh(TilePos at) && {
        if (tops_.empty()) return {};
        base_ = tops_[0].top;
        piece_.transform.position = {(at.x * tile_side + 0.5) * grid_.cell, grid_.metres(base_),
                                     (at.z * tile_side + 0.5) * grid_.cell};
        for (auto* array : {&piece_.positions, &piece_.normals, &piece_.flows})
            array->reserve(tops_.size());
        piece_.depths.reserve(tops_.size());
        piece_.indices.reserve(6 * tops_.size());
        for (int z = 0; z + 1 < window_side; ++z) {
            for (int x = 0; x + 1 < window_side; ++x) mesh_quad(z * window_side + x);
        }
        finish_normals(piece_);
        throw_falls_clear();
        return std::move(piece_);
    }

private:
    struct Top {
        Height floor, top, ceiling;
        std::array<std::int8_t, 2> flow;
        int quad = -1;  ///< The last that has used it.
        std::uint32_t vertex = no_vertex;

        bool is_full() const { return top == ceiling; }
    };
    struct Column {
        const Spans* spans = nullptr;
        int index = 0;
        std::uint32_t first = 0, end = 0;  ///< Of its tops, from the highest.
        bool is_own = false;
        Height dry_height = 0;  ///< Of its last vertex that has no water.
        std::uint32_t dry_vertex = no_vertex;
    };

    void read_column(int x, int z, const WaterTile* tile) {
        Column& column = columns_[z * window_side + x];
        column.index = column_of(x - window_margin, z - window_margin);
        column.is_own = Rect::whole_tile().contains(x - window_margin, z - window_margin);
        column.first = static_cast<std::uint32_t>(tops_.size());
        if (tile != nullptr) column.spans = tile->spans.get();
        for (int cell = column.index; tile != nullptr && column.spans->has(cell);
             cell += tile_columns) {
            if (!tile->is_wet(cell)) continue;
            tops_.push_back({column.spans->floor[cell],
                             tile->top(cell),
                             column.spans->ceiling[cell],
                             {tile->flow[0][cell], tile->flow[1][cell]}});
        }
        column.end = static_cast<std::uint32_t>(tops_.size());
    }

    /// A fall goes from the middle of one column to that of the next, and so through the lip of
    /// rock between them.
    void throw_falls_clear() {
        const auto reach = static_cast<float>(grid_.cell);
        for (std::size_t i = 0; i < piece_.positions.size(); ++i) {
            piece_.positions[i].x += piece_.normals[i].x * reach;
            piece_.positions[i].z += piece_.normals[i].z * reach;
        }
    }

    std::span<Top> tops_of(int at) {
        return {tops_.data() + columns_[at].first, tops_.data() + columns_[at].end};
    }

    void mesh_quad(int quad) {
        const std::array<int, 4> corners{quad, quad + 1, quad + window_side,
                                         quad + window_side + 1};
        if (mesh_open_water(corners)) return;
        while (true) {
            Top* highest = nullptr;
            int owner = 0;
            for (const int at : corners) {
                for (Top& top : tops_of(at)) {
                    if (top.quad == quad || (highest != nullptr && top.top <= highest->top))
                        continue;
                    highest = &top;
                    owner = at;
                }
            }
            if (highest == nullptr) return;
            mesh_sheet(corners, *highest, columns_[owner].is_own);
            // In a damaged tile it may lie under its own floor, and so be in no sheet.
            highest->quad = quad;
        }
    }

    /// Most quads have one sheet of water, with no bank, roof or step. False for any other.
    bool mesh_open_water(const std::array<int, 4>& corners) {
        Stretch tops{highest_height, lowest_height};
        Height floor = lowest_height;
        bool is_own = false;
        for (const int at : corners) {
            const Column& column = columns_[at];
            if (column.end != column.first + 1 || tops_[column.first].is_full()) return false;
            const Top& water = tops_[column.first];
            if (water.top > tops.top) is_own = column.is_own;
            tops = {std::min(tops.bottom, water.top), std::max(tops.top, water.top)};
            floor = std::max(floor, water.floor);
        }
        if (floor >= tops.bottom || tops.size() > cell_units) return false;
        std::array<std::uint32_t, 4> vertices{};
        for (std::size_t i = 0; i < 4; ++i)
            vertices[i] = wet_vertex(corners[i], tops_[columns_[corners[i]].first]);
        add_normal(piece_, vertices);
        if (is_own) add_quad(piece_, vertices);
        return true;
    }

    void mesh_sheet(const std::array<int, 4>& corners, const Top& highest, bool is_own) {
        std::array<Top*, 4> wet{};
        std::array<Height, 4> heights{};
        bool is_exposed = false;
        for (std::size_t i = 0; i < 4; ++i) {
            for (Top& top : tops_of(corners[i])) {
                if (top.quad == corners[0] || top.floor >= highest.top ||
                    top.ceiling <= highest.floor)
                    continue;
                top.quad = corners[0];
                if (wet[i] == nullptr && (&top == &highest || !top.is_full())) wet[i] = &top;
            }
            heights[i] = wet[i] != nullptr ? wet[i]->top : dry_height(corners[i], highest);
            is_exposed = is_exposed || (wet[i] != nullptr ? !wet[i]->is_full()
                                                          : heights[i] < highest.top - cell_units);
        }
        // Still water has no step in it, so there a wall stands between the columns.
        const bool is_walled = highest.flow[0] == 0 && highest.flow[1] == 0 &&
                               highest.top - highest.floor > cell_units / 4 &&
                               std::ranges::min(heights) < highest.top - cell_units;
        if (!is_exposed || is_walled) return;
        std::array<std::uint32_t, 4> vertices{};
        for (std::size_t i = 0; i < 4; ++i) {
            vertices[i] = wet[i] != nullptr ? wet_vertex(corners[i], *wet[i])
                                            : dry_vertex(corners[i], heights[i], highest);
        }
        add_normal(piece_, vertices);
        if (is_own) add_quad(piece_, vertices);
    }

    /// The mean of the water around, so that quads along a sloping bank share the vertex.
    Height dry_height(int at, const Top& water) {
        const Column& column = columns_[at];
        std::int64_t sum = 0, count = 0;
        const int x = at % window_side, z = at / window_side;
        (Rect{x, x + 1, z, z + 1}.grown(1) & Rect{0, window_side, 0, window_side})
            .for_each([&](int near_x, int near_z) {
                for (const Top& top : tops_of(near_z * window_side + near_x)) {
                    if (&top != &water &&
                        (top.is_full() || std::abs(top.top - water.top) > 2 * cell_units))
                        continue;
                    sum += top.top;
                    ++count;
                }
            });
        const auto mean = static_cast<Height>(sum / count);
        const int cell =
            column.spans != nullptr ? column.spans->cell_at(column.index, water.top - 1) : -1;
        if (cell < 0 || column.spans->is_sea(cell)) return mean;
        return std::clamp(column.spans->floor[cell], std::min(water.floor - 64 * cell_units, mean),
                          mean);
    }

    std::uint32_t wet_vertex(int at, Top& water) {
        if (water.vertex == no_vertex)
            water.vertex = add_vertex(at, water.top, water.top - water.floor, water);
        return water.vertex;
    }

    std::uint32_t dry_vertex(int at, Height height, const Top& water) {
        Column& column = columns_[at];
        if (column.dry_vertex != no_vertex && column.dry_height == height) return column.dry_vertex;
        // No less, or a shore that fades with the depth would end short of a steep bank.
        Height depth = -cell_units / 4;
        for (int cell = column.index; column.spans != nullptr && column.spans->has(cell);
             cell += tile_columns) {
            if (column.spans->ceiling[cell] > height)
                depth = std::clamp(height - column.spans->floor[cell], -cell_units / 4, 0);
        }
        column.dry_height = height;
        return column.dry_vertex = add_vertex(at, height, depth, water);
    }

    std::uint32_t add_vertex(int at, Height height, Height depth, const Top& water) {
        const auto cell = static_cast<float>(grid_.cell), step = static_cast<float>(flow_step);
        const int x = at % window_side - window_margin, z = at / window_side - window_margin;
        piece_.positions.push_back({static_cast<float>(x) * cell,
                                    static_cast<float>(height - base_) * metre_,
                                    static_cast<float>(z) * cell});
        piece_.normals.emplace_back();
        piece_.flows.push_back({static_cast<float>(water.flow[0]) * step, 0,
                                static_cast<float>(water.flow[1]) * step});
        piece_.depths.push_back(
            std::min(static_cast<float>(depth) * metre_, static_cast<float>(deepest_shown)));
        return static_cast<std::uint32_t>(piece_.depths.size() - 1);
    }

    const WaterGrid& grid_;
    float metre_;
    Height base_ = 0;
    std::array<Column, std::size_t{window_side} * window_side> columns_;
    std::vector<Top> tops_;
    WaterPiece piece_;
};

}  // namespace

Rect columns_read(std::size_t index) {
    const auto at = static_cast<std::int32_t>(index);
    return Rect::whole_tile().grown(window_margin).within({at / 3 - 1, at % 3 - 1});
}

WaterPiece mesh_near_water(const TileBlock& tiles, TilePos at, const WaterGrid& grid) {
    return NearMesher(tiles, grid).mesh(at);
}

void finish_normals(WaterPiece& piece) {
    constexpr float fastest_fall = 10;
    for (std::size_t i = 0; i < piece.normals.size(); ++i) {
        Float3 &normal = piece.normals[i], &flow = piece.flows[i];
        normal.y = std::max(normal.y, 1e-6F);
        const float scale =
            1 / std::sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
        normal = {normal.x * scale, normal.y * scale, normal.z * scale};
        flow.y = std::clamp(-(flow.x * normal.x + flow.z * normal.z) / normal.y, -fastest_fall,
                            fastest_fall);
    }
}

}  // namespace karst::detail
