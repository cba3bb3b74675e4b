#include "simulation/clients.hpp"

#include "simulation/scene.hpp"
#include "simulation/script.hpp"
#include "support/must.hpp"
#include "support/standing.hpp"

namespace karst::simulation {
namespace {

constexpr int arrivals_in_update = 4;
constexpr double acts_per_second = 1.8;

/// So that far ground is fetched, granted, left behind and dropped while the world changes.
void look_afar(RemotePlayer& player, Server& server, WorldPos feet, int choice) {
    const WorldPos far{choice % 2 == 0 ? -feet.x : 0, 0, feet.z};
    if (choice < 8) {
        comment("  ", player.name, " asks for the height at ", far);
        static_cast<void>(player.client.world()->ground_height(far.x, far.z));
    } else if (choice < 11) {
        comment("  ", player.name,
                choice < 10 ? " gets a point of interest at " : " loses that at ", far);
        const Sphere interest{far, 10};
        static_cast<void>(
            server.set_interests(player.pipe->id, {&interest, choice < 10 ? 1U : 0U}));
    }
}

void act_once(RemotePlayer& player, Server& server, Digger& digger, Choices& choose) {
    const int choice = choose.below(24);
    if (choice == 0) {
        comment("  ", player.name, " leaves");
        return player.pipe->close(player.pipe->id, farewell);
    }
    if (choice < 4 && !digger.interior()) {
        const WorldPos feet = choose.feet();
        comment("  ", player.name, " is put at ", feet);
        test::must(digger.place(test::body_at(feet), test::eye_at(feet)));
        return;
    }
    const WorldPos feet = digger.body()->from - Vec3{.y = 0.4};
    test::must(player.client.place(test::body_at(feet), test::eye_at(feet)));
    look_afar(player, server, feet, choice);
    ToolRequest request = choose.request();
    if (choice == 23) request.point = feet + request.aim;
    comment("  ", player.name, " asks: use ", command_of(request));
    if (const Result<RequestId> asked = player.client.use(request))
        player.unanswered.insert(*asked);
}

}  // namespace

void Clients::act(Choices& choose, double seconds, Server& server, test::PipeEnd& server_end) {
    players_.remove_if([](const RemotePlayer& player) { return !player.state; });
    for (int number = 0, arrivals = 0; number < count_ && arrivals < arrivals_in_update; ++number) {
        const std::string name = client_name(number);
        if (std::ranges::count(players_, name, &RemotePlayer::name) > 0) continue;
        arrive(choose, name, server_end);
        ++arrivals;
    }
    for (RemotePlayer& player : players_) {
        Digger* digger = server.digger(player.pipe->id);
        if (digger == nullptr || !player.client.author()) continue;
        if (choose.between(0, 1) < acts_per_second * seconds)
            act_once(player, server, *digger, choose);
    }
}

void Clients::update(double seconds, Server& server) {
    for (RemotePlayer& player : players_) {
        Digger* digger = server.digger(player.pipe->id);
        if (digger != nullptr && !digger->body())
            test::must(digger->place(test::body_at(player.start), test::eye_at(player.start)));
        player.pipe->now += seconds;
        player.state = player.client.update(seconds);
        for (const Reply& reply : player.client.replies()) player.unanswered.erase(reply.request);
        if (World* world = player.client.world()) world->update(seconds);
    }
}

void Clients::disconnect() {
    players_.remove_if([](const RemotePlayer& player) { return !player.state; });
    for (RemotePlayer& player : players_) player.pipe->close(player.pipe->id, farewell);
}

void Clients::reconnect(test::PipeEnd& server_end) {
    for (RemotePlayer& player : players_) {
        auto pipe = std::make_unique<test::PipeEnd>();
        player.client.reconnect(*pipe);
        player.pipe = std::move(pipe);
        player.unanswered.clear();
        connect(player, server_end);
    }
}

RemotePlayer& Clients::add(const std::string& name, const test::PipeEnd::Link& link, WorldPos start,
                           test::PipeEnd& server_end) {
    auto pipe = std::make_unique<test::PipeEnd>();
    Client client = test::must(Client::create(
        *pipe, {{.visuals = false, .collision = false, .generators = generators()}}));
    players_.push_back({name, link, start, std::move(pipe), std::move(client)});
    connect(players_.back(), server_end);
    return players_.back();
}

void Clients::arrive(Choices& choose, const std::string& name, test::PipeEnd& server_end) {
    const bool predicts = !choose.one_in(4);
    const test::PipeEnd::Link link{0.25, 0.25, static_cast<std::uint64_t>(choose.below(1 << 30))};
    add(name, link, choose.feet(), server_end).client.set_prediction(predicts);
}

void Clients::connect(RemotePlayer& player, test::PipeEnd& server_end) {
    comment("  ", player.name, " connects, to start at ", player.start);
    player.pipe->connect(server_end, player.name, player.link);
    names_[player.pipe->id] = player.name;
}

}  // namespace karst::simulation
