// Roads, rivers and tunnels.

#include "simulation/operations/table.hpp"
#include "simulation/script.hpp"

namespace karst::simulation::op {

void change_spline(Game& game, Choices& choose) {
    constexpr std::array kinds{"road", "river", "tunnel"};
    const std::optional<Volume> volume =
        game.world().volume(choose.one_of(std::array{"land", "bank", "tiles"}));
    if (!volume) return;
    VolumeDef def = volume->def();
    std::vector<Spline>& splines = std::get<Terrain>(def.base).splines;
    const int kind = choose.below(3);
    const std::string name = kinds[kind];
    const auto old = std::ranges::find(splines, name, &Spline::name);
    if (old != splines.end() && choose.one_in(3)) {
        command("remove-spline ", def.name, ' ', name);
        splines.erase(old);
    } else {
        Spline spline{
            name, static_cast<SplineKind>(kind), {}, choose.number(2, 5), choose.material()};
        spline.bank_width = 6;
        spline.flow = 0;  // The laws wait for all water to rest, and a river's never does.
        std::string points;
        for (int left = 2 + choose.below(2); left > 0; --left) {
            const SplinePoint& point = spline.points.emplace_back(SplinePoint{
                choose.number(-10, 10), choose.number(-6, 6), {}, choose.number(-2, 2)});
            points += text(" and ", point.x, ' ', point.z, " offset=", point.offset);
        }
        command(old != splines.end() ? "set-spline " : "add-spline ", def.name, ' ', name,
                " kind=", name, " width=", spline.width, " material=", spline.material,
                " bank_width=", spline.bank_width, " flow=", spline.flow, points);
        (old != splines.end() ? *old : splines.emplace_back()) = spline;
    }
    if (game.did(game.world().redefine_volume(volume->id(), def)))
        game.outcome.replaced.insert(def.name);
}

}  // namespace karst::simulation::op
