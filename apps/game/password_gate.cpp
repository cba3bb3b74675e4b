#include "game/password_gate.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace karst::game {
namespace {

constexpr double longest_wait_for_password = 60;
constexpr std::string_view too_many_tries =
    "too many are trying the server's password; try again later";

std::string refused(std::string_view reason) { return std::string(refusal_mark).append(reason); }

}  // namespace

std::vector<Transport::Event> PasswordGate::poll() {
    if (password_.empty()) return quic().poll();
    limiter_.advance_to(time_ += clock_.lap());
    std::vector<Event> passed;
    for (Event& event : quic().poll()) {
        const auto found = waiting_.find(event.peer);
        if (event.kind == Event::Kind::connected) {
            ask(event);
        } else if (found != waiting_.end()) {
            receive(found->second, std::move(event), passed);
        } else if (admitted_.contains(event.peer)) {
            if (event.kind == Event::Kind::disconnected) admitted_.erase(event.peer);
            passed.push_back(std::move(event));
        }
    }
    while (!waiting_.empty() &&
           time_ > waiting_.begin()->second.since + longest_wait_for_password) {
        const auto& [peer, late] = *waiting_.begin();
        turn_away(peer, late.offer && !late.exchange ? too_many_tries
                                                     : "the client did not prove the password");
    }
    answer_those_due(passed);
    return passed;
}

void PasswordGate::ask(const Event& connected) {
    const std::string address = quic().remote_address(connected.peer);
    const Applicant& applicant =
        waiting_[connected.peer] = {.identity = connected.text,
                                    .address = address,
                                    .source = GuessLimiter::source_of(address),
                                    .since = time_,
                                    .nonce = PasswordExchange::make_nonce(),
                                    .is_known = known_.spend_try(connected.text)};
    send(connected.peer, Channel::live, password_message(PasswordStep::ask, applicant.nonce));
    if (waiting_.size() > max_waiting) make_room();
}

// So those who guess never take up the places of the transport.
void PasswordGate::make_room() {
    std::map<std::string_view, int> counts;
    int most = 0;
    PeerId newest;
    for (const auto& [peer, applicant] : waiting_) {
        const int count = applicant.is_known ? 0 : ++counts[applicant.source];
        if (count == 0 || count < most) continue;
        most = count;
        newest = peer;
    }
    if (most > 0) turn_away(newest, too_many_tries);
}

void PasswordGate::receive(Applicant& applicant, Event event, std::vector<Event>& passed) {
    const PeerId peer = event.peer;
    if (event.kind == Event::Kind::disconnected) return forget(peer, event.text);
    const std::optional<ByteView> content =
        content_of(applicant.offer ? PasswordStep::confirm : PasswordStep::offer, event.bytes);
    const std::optional<ByteView> told = content_of(PasswordStep::tell, event.bytes);
    if (told && !applicant.offer) {
        applicant.offer.emplace(told->begin(), told->end());
        applicant.has_told = true;
    } else if (!content && !applicant.hello) {
        applicant.hello = std::move(event);
    } else if (content && !applicant.offer) {
        applicant.offer.emplace(content->begin(), content->end());
    } else if (content && applicant.exchange &&
               applicant.exchange->is_proof_of(PasswordExchange::Side::client, *content)) {
        admit(peer, applicant, passed);
    } else {
        turn_away(peer, refused("the password is wrong"));
    }
}

void PasswordGate::answer_those_due(std::vector<Event>& passed) {
    std::vector<std::pair<double, PeerId>> queue;
    for (const auto& [peer, applicant] : waiting_) {
        if (applicant.offer && !applicant.exchange)
            queue.emplace_back(limiter_.recent_tries(applicant.source), peer);
    }
    // Those who have tried least go first.
    std::ranges::sort(queue);
    for (const auto& [tries, peer] : queue) {
        Applicant& applicant = waiting_.at(peer);
        if (!applicant.is_known) {
            if (!limiter_.allows(applicant.source)) continue;
            limiter_.count(applicant.source);
        }
        if (!applicant.has_told) {
            answer(peer, applicant);
        } else if (is_password(password_, *applicant.offer)) {
            admit(peer, applicant, passed);
        } else {
            turn_away(peer, refused("the password is wrong"));
        }
    }
}

// The server proves itself first. So a client learns of a server that guesses, and leaves for good.
void PasswordGate::answer(PeerId peer, Applicant& applicant) {
    PasswordExchange& exchange = applicant.exchange.emplace(password_, applicant.identity,
                                                            quic().identity(), applicant.nonce);
    if (!exchange.accept(PasswordExchange::Side::server, *applicant.offer))
        return turn_away(peer, refused("the password is wrong"));
    send(peer, Channel::live, password_message(PasswordStep::answer, exchange.answer()));
}

void PasswordGate::admit(PeerId peer, Applicant& applicant, std::vector<Event>& passed) {
    if (!applicant.is_known) limiter_.forgive(applicant.source);
    known_.add(applicant.identity);
    has_news_ = true;
    admitted_.insert(peer);
    passed.push_back({.kind = Event::Kind::connected, .peer = peer, .text = applicant.identity});
    if (applicant.hello) passed.push_back(*std::move(applicant.hello));
    waiting_.erase(peer);
}

void PasswordGate::turn_away(PeerId peer, std::string_view reason) {
    close(peer, reason);
    forget(peer, reason);
}

void PasswordGate::forget(PeerId peer, std::string_view reason) {
    if (reason.starts_with(refusal_mark)) reason.remove_prefix(refusal_mark.size());
    log_(fmt::format("a client at {} was turned away: {}", waiting_.at(peer).address, reason));
    waiting_.erase(peer);
}

}  // namespace karst::game
