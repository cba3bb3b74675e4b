#pragma once

#include <list>
#include <memory>
#include <set>

#include <karst/client.hpp>
#include <karst/server.hpp>

#include "simulation/choices.hpp"
#include "support/pipes.hpp"

namespace karst::simulation {

/// Metres around a player in which a client has full detail.
inline constexpr double client_range = 32;
/// The reason for every end of a connection that the simulation brings about.
inline constexpr const char* farewell = "bye";

struct RemotePlayer {
    std::string name;
    test::PipeEnd::Link link;
    WorldPos start;  ///< Where the game stands it if it has no place.
    std::unique_ptr<test::PipeEnd> pipe;
    Client client;
    Result<> state;
    std::set<RequestId> unanswered;
};

/// Clients on bad links who come, go, leap about and use every tool. They outlast the server.
class Clients {
public:
    explicit Clients(int count) : count_(count) {}

    /// Lets some in, up to the count, and has each do what it does in so many seconds.
    void act(Choices& choose, double seconds, Server& server, test::PipeEnd& server_end);
    /// Follows the server's update.
    void update(double seconds, Server& server);

    /// Connects one more, who is not among the count.
    RemotePlayer& add(const std::string& name, const test::PipeEnd::Link& link, WorldPos start,
                      test::PipeEnd& server_end);
    void disconnect();
    void reconnect(test::PipeEnd& server_end);

    std::list<RemotePlayer>& all() { return players_; }
    RemotePlayer& any(Choices& choose) {
        return *std::next(players_.begin(), choose.below(static_cast<int>(players_.size())));
    }
    /// Also of one who has left.
    const std::string& name_of(PeerId peer) const { return names_.at(peer); }

private:
    void arrive(Choices& choose, const std::string& name, test::PipeEnd& server_end);
    void connect(RemotePlayer& player, test::PipeEnd& server_end);

    int count_;
    std::list<RemotePlayer> players_;
    std::map<PeerId, std::string> names_;
};

}  // namespace karst::simulation
