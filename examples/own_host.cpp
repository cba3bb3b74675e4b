// A server and a client in an engine that brings its own transport, job system and physics.
#include <future>
#include <iostream>
#include <map>
#include <utility>

#include <karst/client.hpp>
#include <karst/server.hpp>

using namespace karst;

/// One end of a connection within the process.
struct Loopback final : Transport {
    std::vector<Event> poll() override { return std::exchange(inbox, {}); }
    void send(PeerId peer, Channel channel, ByteView message) override {
        other->inbox.push_back(
            {Event::Kind::message, peer, channel, {message.begin(), message.end()}});
    }
    void close(PeerId peer, std::string_view reason) override {
        for (Loopback* end : {this, other})
            end->inbox.push_back({Event::Kind::disconnected, peer, {}, {}, std::string(reason)});
    }
    std::size_t max_unreliable_bytes() const override { return 1200; }
    std::size_t queued_bytes(PeerId /*peer*/, Channel /*channel*/) const override { return 0; }
    void flush() override {}

    Loopback* other = nullptr;
    std::vector<Event> inbox = {{.kind = Event::Kind::connected, .peer = {1}, .text = "a player"}};
};

/// Runs jobs beside a frame, and waits for them at its end.
struct FrameJobs final : JobSystem {
    int worker_count() const override { return 2; }
    void submit(std::function<void()> job) override {
        running.push_back(std::async(std::launch::async, std::move(job)));
    }

    std::vector<std::future<void>> running;
};

/// Lets bodies fall straight down to a floor at height 0. A real one collides hulls with pieces.
struct FallingPhysics final : Physics {
    void apply(const MeshBatch& /*ground*/) override {}
    void set_body(const Body& body, const BodyState& state) override {
        double lowest = 0;
        for (const std::vector<Vec3>& hull : body.hulls) {
            for (const Vec3 point : hull) lowest = std::min(lowest, point.y);
        }
        bodies[body.id] = {state, -lowest};
    }
    void set_state(const BodyState& state) override { bodies[state.id].first = state; }
    void remove_body(VolumeId id) override { bodies.erase(id); }
    std::vector<BodyState> step(double seconds) override {
        std::vector<BodyState> moved;
        for (auto& [id, body] : bodies) {
            auto& [state, rest_height] = body;
            if (state.mode != BodyState::Mode::moving) continue;
            state.velocity.y -= 9.81 * seconds;
            double& height = state.transform.position.y;
            height = std::max(height + state.velocity.y * seconds, rest_height);
            if (height == rest_height)
                state = {id, state.transform, {}, {}, BodyState::Mode::resting};
            moved.push_back(state);
        }
        return moved;
    }

    std::map<VolumeId, std::pair<BodyState, double>> bodies;
};

int main() {
    FrameJobs jobs;
    FallingPhysics physics;
    Loopback near;
    Loopback far;
    near.other = &far;
    far.other = &near;

    const VolumeDef pillar{.name = "pillar",
                           .base = Block{},
                           .position = {0, 3, 0},
                           .size = {1, 6, 1},
                           .object = Object{.cells = 48}};
    auto world = World::create({.volumes = {pillar}}, {.jobs = &jobs, .physics = &physics});
    if (!world) return 1;
    auto server = Server::create(*world, near);
    auto client = Client::create(far);
    if (!server || !client || !world->edit(Dig{{Sphere{{0, 4, 0}, 1}}})) return 1;

    for (int frame = 0; frame < 600; ++frame) {
        server->update(1.0 / 60);
        world->update(1.0 / 60);
        if (!client->update(1.0 / 60)) return 1;
        jobs.running.clear();
    }
    const std::vector<Fragment> fragments = client->world()->fragments();
    if (fragments.empty() || !fragments[0].is_resting) return 1;
    std::cout << "the client sees the top lie at a height of " << fragments[0].centre.y << " m\n";
}
