#include "ground/terrain_formulas.hpp"

#include <karst/formula.hpp>

#include "core/checks.hpp"
#include "formula/bounds.hpp"
#include "formula/evaluate.hpp"
#include "formula/parser.hpp"

namespace karst::detail::formula {
namespace {

class HeightSource final : public Source {
public:
    explicit HeightSource(std::shared_ptr<const Heights> heights)
        : Source(2), heights_(std::move(heights)) {}

    void at_points(const Coordinates& points, std::span<float> out) const override {
        for (std::size_t i = 0; i < out.size(); ++i)
            heights_->sample(points[0].subspan(i, 1), points[1].subspan(i, 1), out.subspan(i, 1));
    }

    bool on_grid(const Coordinates& lines, std::span<float> out) const override {
        if (!std::ranges::is_sorted(lines[0]) || !std::ranges::is_sorted(lines[1])) return false;
        heights_->sample(lines[0], lines[1], out);
        return true;
    }

    Interval range(const Box& box) const override {
        const auto [least, most] =
            heights_->range({box[0].least, box[1].least, box[0].most, box[1].most});
        const double rounding = 1e-4 + 1e-5 * (std::abs(least) + std::abs(most));
        return {static_cast<float>(least - rounding), static_cast<float>(most + rounding)};
    }

private:
    std::shared_ptr<const Heights> heights_;
};

SharedSource make_height_source(std::shared_ptr<const Heights> heights) {
    return std::make_shared<HeightSource>(std::move(heights));
}

/// Lays each biome over the ground of the terrain and of the biomes before it.
class TerrainCompiler {
public:
    TerrainCompiler(const Terrain& terrain, const Surroundings& surroundings,
                    std::shared_ptr<const Heights> ground)
        : terrain_(terrain), parser_(surroundings, builder_) {
        const std::array column = {builder_.linear({{1, 0, 0}}), builder_.linear({{0, 0, 1}})};
        y_ = builder_.linear({{0, 1, 0}, -terrain.base_level});
        so_far_.height = builder_.look_up(make_height_source(std::move(ground)), column);
        so_far_.material = builder_.constant(0);
        parser_.define("x", {column[0]}, true);
        parser_.define("y", {y_}, true);
        parser_.define("z", {column[1]}, true);
        parser_.define("ground", {so_far_.height}, true);
        parser_.define("depth", {builder_.input(Op::depth)}, true);
        parser_.define("slope", {builder_.input(Op::slope)}, true);
        parser_.define("layers", {so_far_.material, true}, true);
    }

    std::optional<FormulaMistake> read() {
        so_far_ = read_text(terrain_.formula);
        if (terrain_.biomes.empty())
            require_result(terrain_.formula, "height, density or material");
        if (parser_.mistake()) return mistake_in(terrain_.formula, {});
        for (std::size_t i = 0; i < terrain_.biomes.size(); ++i) {
            add_biome(terrain_.biomes[i].formula);
            if (parser_.mistake()) return mistake_in(terrain_.biomes[i].formula, i);
        }
        return {};
    }

    TerrainFormulas result() {
        const TermId density = density_of(so_far_);
        TerrainFormulas formulas{.density = builder_.program({&density, 1}),
                                 .weights = builder_.program(weights_)};
        if (const std::optional<TermId> height = builder_.solved_for_y(density))
            formulas.height = builder_.program({&*height, 1});
        if (builder_.value_of(so_far_.material) != 0.0F)
            formulas.material = builder_.program({&so_far_.material, 1});
        return formulas;
    }

private:
    struct Ground {
        TermId height = 0;
        TermId density = no_term;  ///< If the height does not say all.
        TermId material = 0;
    };

    TermId density_of(const Ground& ground) {
        return ground.density != no_term ? ground.density
                                         : builder_.make(Op::subtract, y_, ground.height);
    }

    TermId assigned_or(std::string_view name, TermId other) const {
        const auto assigned = parser_.assigned(name);
        return assigned ? assigned->term : other;
    }

    Ground read_text(std::string_view text) {
        parser_.define("height", {so_far_.height});
        parser_.define("density", {density_of(so_far_)});
        parser_.define("material", {so_far_.material, true});
        parser_.read(text);
        return {assigned_or("height", so_far_.height),
                assigned_or("density", parser_.assigned("height") ? no_term : so_far_.density),
                assigned_or("material", so_far_.material)};
    }

    /// A formula whose names all come to nothing has most likely one misspelt.
    void require_result(std::string_view text, const std::string& names) {
        for (const std::string_view name : {"height", "density", "material", "weight"}) {
            if (names.find(name) != std::string::npos && parser_.assigned(name)) return;
        }
        if (parser_.has_assigned_any())
            parser_.fail(text.data(), {.message = "the formula sets no " + names});
    }

    void add_biome(std::string_view text) {
        const Ground own = read_text(text);
        require_result(text, "weight, height, density or material");
        const TermId one = builder_.constant(1);
        const TermId above =
            builder_.make(Op::max, assigned_or("weight", one), builder_.constant(0));
        const TermId weight = builder_.make(Op::min, above, one);
        parser_.forget_last();
        weights_.push_back(weight);
        if (own.density != no_term || so_far_.density != no_term) {
            const TermId under = density_of(so_far_);
            so_far_.density = builder_.make(Op::mix, under, density_of(own), weight);
        }
        so_far_.height = builder_.make(Op::mix, so_far_.height, own.height, weight);
        const TermId prevails = builder_.make(Op::less, builder_.constant(0.5), weight);
        so_far_.material = builder_.make(Op::select, prevails, own.material, so_far_.material);
    }

    FormulaMistake mistake_in(std::string_view text, std::optional<std::size_t> biome) const {
        const auto& [place, error] = *parser_.mistake();
        FormulaMistake mistake{.error = error,
                               .biome = biome,
                               .offset = static_cast<std::size_t>(place - text.data())};
        for (const char byte : without_mark(text.substr(0, mistake.offset))) {
            if ((byte & 0xC0) != 0x80) ++mistake.column;
            if (byte != '\n') continue;
            ++mistake.line;
            mistake.column = 1;
        }
        return mistake;
    }

    const Terrain& terrain_;
    Builder builder_;
    Parser parser_;
    TermId y_ = 0;
    Ground so_far_;
    std::vector<TermId> weights_;
};

class FormulaHeights final : public Heights {
public:
    explicit FormulaHeights(Program height)
        : height_(std::move(height)),
          has_choices_(std::ranges::any_of(height_.terms(), [](const Term& term) {
              return term.op == Op::select || term.op == Op::mix || term.op == Op::ease ||
                     term.op == Op::min || term.op == Op::max || term.op == Op::smooth_min;
          })) {}

    void sample(std::span<const double> xs, std::span<const double> zs,
                std::span<float> out) const override {
        constexpr double y = 0;
        const Points points{xs, {&y, 1}, zs};
        // Pruning costs about as much as a hundred points do.
        if (!has_choices_ || points.size() < 256) return evaluate(height_, points, out.data());
        evaluate(pruned(height_, {{xs.front(), y, zs.front()}, {xs.back(), y, zs.back()}}), points,
                 out.data());
    }

    HeightRange range(const Area& area) const override {
        const auto [least, most] =
            bounds_of(height_, {{area.min_x, 0, area.min_z}, {area.max_x, 0, area.max_z}});
        return {least, most};
    }

private:
    Program height_;
    bool has_choices_;
};

Surroundings surroundings_of(const Terrain& terrain, Vec3 size,
                             std::span<const std::string_view> materials) {
    return {.seed = terrain.seed,
            .materials = materials,
            .size = terrain.endless ? std::nullopt : std::optional(size)};
}

}  // namespace
}  // namespace karst::detail::formula

namespace karst::detail {

Result<TerrainFormulas> compile_formulas(const VolumeDef& def, const Palette& palette) {
    using namespace formula;
    const auto& terrain = std::get<Terrain>(def.base);
    std::vector<std::string_view> materials;
    materials.reserve(palette.materials().size());
    for (const MaterialDef& material : palette.materials()) materials.emplace_back(material.name);
    Surroundings surroundings = surroundings_of(terrain, def.size, materials);
    for (const auto& [name, map] : terrain.formula_maps) {
        const auto [least, most] = std::ranges::minmax(map->samples);
        surroundings.maps.push_back(
            {name, make_height_source(make_mapped_heights(map, 1, 0, {1, 1, 1})), {least, most}});
    }
    Terrain unraised = terrain;
    unraised.base_level = 0;
    TerrainCompiler compiler(terrain, surroundings, make_heights(unraised, def.size, nullptr));
    const std::optional<FormulaMistake> mistake = compiler.read();
    if (!mistake) return compiler.result();
    const std::string subject =
        mistake->biome ? "the formula of biome " + in_quotes(terrain.biomes[*mistake->biome].name)
                       : "formula";
    return within(subject + ", line " + std::to_string(mistake->line) + ", column " +
                      std::to_string(mistake->column),
                  mistake->error);
}

std::shared_ptr<const Heights> make_formula_heights(formula::Program height) {
    return std::make_shared<formula::FormulaHeights>(std::move(height));
}

}  // namespace karst::detail

namespace karst {

// Level ground stands in for the terrain's and for its maps, whose heights make no mistakes.
std::optional<FormulaMistake> check_formulas(const Terrain& terrain,
                                             std::span<const std::string_view> materials) {
    using namespace detail::formula;
    const std::shared_ptr<const detail::Heights> level = detail::make_preset(Preset::flat, 0, {});
    Surroundings surroundings = surroundings_of(terrain, {1, 1, 1}, materials);
    for (const FormulaMap& map : terrain.formula_maps)
        surroundings.maps.push_back({map.name, make_height_source(level), {0, 1}});
    return TerrainCompiler(terrain, surroundings, level).read();
}

}  // namespace karst
