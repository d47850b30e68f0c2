// Feeds damaged PGN to the reader, and what it accepts to the writer, the indexer and the scan.
//
//     pgn_fuzzer SEED ROUNDS SAMPLE...
//
// Build it with the sanitizers; sanitizers.py has the command. It stops at the first game that does
// not survive being written and read again, and prints how many it accepted and refused.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <random>

#include "casebase/native/unity.cpp"

namespace {

using namespace tabiya::casebase;
using std::size_t;
using std::string;

// clang-format off
const std::vector<string> kSplinters = {
    "{", "}", "(", ")", "[", "]", "\"", "\\", ";", "\n", "\n\n", "%", "$", ".", "...", " ", "*", "=",
    "+", "#", "!", "?", "-", "--", "x", "O-O", "0-0-0", "e.p.", "=Q", "1-0", "1/2", "½", "…", "♘",
    "±", "“", "\u00a0", "\ufe0f", "\xe2", "99999999999", "[Event \"", "\"]\n", "\n%collections [",
    "<br />", "1. e4", string(1, '\0'), string(120, '('),
};
// clang-format on

class Vandal {
  public:
    Vandal(unsigned seed, std::vector<string> samples)
        : random_(seed), samples_(std::move(samples)) {}

    size_t below(size_t limit) { return random_() % limit; }

    string next() {
        string text = any(samples_);
        for (size_t blows = 1 + below(6); blows > 0; --blows) strike(text);
        return text;
    }

  private:
    const string& any(const std::vector<string>& texts) { return texts[below(texts.size())]; }

    void strike(string& text) {
        const size_t at = below(text.size() + 1);
        const string& other = any(samples_);
        switch (below(8)) {
            case 0:
                text.erase(at, below(12));
                break;
            case 1:
                text.replace(at, 1, 1, char(below(256)));
                break;
            case 2:
                text.insert(at, other, below(other.size() + 1), below(200));
                break;
            case 3:
                text = below(2) ? text.substr(0, at) : text.substr(at);
                break;
            default:
                text.insert(at, any(kSplinters));
        }
    }

    std::mt19937 random_;
    std::vector<string> samples_;
};

bool survives_writing(const RawGame& game, const Record& record) {
    const std::vector<Note> notes = play_main_line("", game.tokens).notes;
    const string text = "[Event \"\"]\n" + write_movetext("", record.moves, notes, record.result);
    const Lexed again = lex_pgn(text, true, 2);
    if (again.games.size() != 1 || !again.games[0].problem.empty()) return false;
    const MainLine line = play_main_line("", again.games[0].tokens);
    return line.problem.empty() && line.moves == record.moves && line.notes.size() >= notes.size();
}

// The scan and the merge must stay inside an index whose file was damaged.
void scan_damaged(const StoredGame& game, Vandal& vandal) {
    Workspace workspace;
    NewBlock block({game}, {}, {}, workspace);
    const std::vector<Case> cases = block.piece(0);
    for (auto* level : {&block.fronts, &block.centres, &block.wings}) {
        (*level)[vandal.below(level->size())].first = vandal.below(size_t(1) << 20);
    }
    static const Costs costs{};
    const std::uint8_t first_game = 1;
    const BlockView view{block.fronts.data(), block.centres.data(), block.wings.data(),
                         cases.data(),        block.fronts.size(),  block.centres.size(),
                         block.wings.size(),  cases.size()};
    nearest({view}, costs, 3, {&first_game, 1});
    NewBlock({game}, view, {&first_game, 1}, workspace).piece(0);
}

}  // namespace

int main(int count, char** arguments) {
    std::vector<string> samples;
    for (int i = 3; i < count; ++i) {
        std::ifstream file(arguments[i], std::ios::binary);
        samples.emplace_back(std::istreambuf_iterator<char>(file),
                             std::istreambuf_iterator<char>());
    }
    Vandal vandal(unsigned(std::stoul(arguments[1])), samples);
    long accepted = 0, refused = 0;
    for (long round = std::stol(arguments[2]); round > 0; --round) {
        const string text = vandal.next();
        // With no spare byte after it, a read past the end is caught.
        const std::vector<char> exact(text.begin(), text.end());
        const Lexed lexed = lex_pgn({exact.data(), exact.size()}, vandal.below(4) > 0, 100);
        for (const RawGame& game : lexed.games) {
            // FEN tags are validated in Python, so here every game starts as usual.
            const Record record = make_record(game, "");
            ++(record.problem.empty() ? accepted : refused);
            if (!record.problem.empty()) continue;
            if (!survives_writing(game, record)) return std::fputs(text.c_str(), stderr), 1;
            const auto id = std::uint32_t(vandal.below(16));
            if (id < 4) scan_damaged({4 * id, "", record.moves}, vandal);
        }
    }
    std::printf("%ld %ld\n", accepted, refused);
}
