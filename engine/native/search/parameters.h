// Every adjustable number of the search. Margins are in centipawns, depths in plies.
#pragma once

namespace tabiya::parameters {

// Aspiration: each iteration starts with a narrow window round the last score.
constexpr int kAspirationDepth = 4;
constexpr int kAspirationWindow = 18;
constexpr int kAspirationGrowthPercent = 150;
constexpr int kAspirationMaxReduction = 3;

// The table knows nothing of the fifty-move rule, so its scores are not trusted near the limit.
constexpr int kTableTrustClock = 90;
// An evaluation would fade to nothing after this many plies without a capture or pawn move.
constexpr int kFadeClock = 256;

// Reverse futility: so far above beta that no reply is likely to bring it back. It is kept shallow
// because it is blind to mate threats, which the null move sees.
constexpr int kReverseFutilityDepth = 4;
constexpr int kReverseFutilityMargin = 80;

// Razoring: so far below alpha that only a forcing move could help.
constexpr int kRazorDepth = 2;
constexpr int kRazorMargin = 260;

// Null move: still above beta after passing.
constexpr int kNullDepth = 3;
constexpr int kNullReduction = 4;
constexpr int kNullDepthDivisor = 4;
constexpr int kNullSurplusPerPly = 180;
constexpr int kNullMaxSurplusPlies = 3;
constexpr int kNullVerifyDepth = 12;

// ProbCut: a capture that beats beta by a margin in a shallow search.
constexpr int kProbCutDepth = 5;
constexpr int kProbCutReduction = 4;
constexpr int kProbCutMargin = 170;

// A node that the table has no move for is searched a ply less.
constexpr int kUnknownNodeDepth = 3;

// Pruning of single moves. After base + depth * depth moves, the quiet ones left are skipped.
constexpr int kLateMoveBase = 6;
constexpr int kFutilityDepth = 5;
constexpr int kFutilityBase = 90;
constexpr int kFutilityMargin = 85;
constexpr int kHistoryPruningDepth = 4;
constexpr int kHistoryPruningMargin = 3500;
constexpr int kQuietExchangeMargin = 40;  // Times the square of the depth.
// Times the depth. The second is for the principal variation, and for a move that ends so near the
// enemy king.
constexpr int kNoisyExchangeMargin[] = {90, 250};
constexpr int kCheckExchangeMargin[] = {150, 400};
constexpr int kAttackDistance = 2;

// Singular extension: the table's move is much better than all the others.
constexpr int kSingularDepth = 5;
constexpr int kSingularTableSlack = 3;
constexpr int kSingularMarginPerPly = 1;
constexpr int kDoubleExtensionMargin = 20;
constexpr int kMaxDoubleExtensions = 6;
constexpr int kRivalledReduction = 2;  // Of a table's move that others seem to equal.
// No line is extended once it is this many times as long as the iteration's depth.
constexpr int kExtensionReach = 2;

// Late-move reductions, in 1024ths of a ply: base + slope * ln(depth) * ln(move number).
constexpr int kPlyFraction = 1024;
constexpr int kReductionDepth = 2;
constexpr int kQuietReductionBase = 820;
constexpr int kQuietReductionSlope = 430;
constexpr int kNoisyReductionBase = -100;
constexpr int kNoisyReductionSlope = 330;
constexpr int kReduceOffPrincipal = 900;
constexpr int kReduceCutNode = 1500;
constexpr int kReduceNotImproving = 700;
constexpr int kReduceNoisyTableMove = 800;
constexpr int kReduceManyCutoffs = 800;
constexpr int kManyCutoffs = 3;
constexpr int kReducePerCentipawnBehind = 4;  // Of the evaluation below alpha, up to the next.
constexpr int kReduceFarBehind = 800;
constexpr int kSpareCheck = 2200;
constexpr int kSpareKingAttack = 600;
constexpr int kSpareKiller = 900;
constexpr int kHistoryPerFraction = 9;
// A reduced move that beats the best by this much is tried again deeper; by this little, less so.
constexpr int kDeeperMargin = 45;
constexpr int kDeeperMarginPerPly = 2;
constexpr int kShallowerMargin = 8;

// Beyond the horizon.
constexpr int kDeltaMargin = 140;

// History: a bonus of slope * depth - offset, up to a cap, pulls an entry toward its limit.
constexpr int kHistoryLimit = 16384;
constexpr int kHistorySlope = 280;
constexpr int kHistoryOffset = 180;
constexpr int kHistoryCap = 2200;
// A quiet move also earns history by how far it raises the evaluation, the loss of the turn aside.
constexpr int kHistoryPerCentipawn = 12;
constexpr int kGainCap = 100;
constexpr int kWorthOfTurn = 40;
constexpr int kVictimOrder = 16;            // History points for a centipawn of the victim.
constexpr int kCheckOrder = 8000;           // History points for a quiet check on a safe square.
constexpr int kEscapeOrder = 16000;         // And for taking an endangered piece to one.
constexpr int kOrderPerExchangeSlack = 64;  // A capture with a good record may lose a little.

// Correction: what the search found the evaluation to be wrong by, in like positions.
constexpr int kCorrectionLimit = 1024;
constexpr int kCorrectionCap = 256;
constexpr int kCorrectionDepthDivisor = 8;
constexpr int kCorrectionPerCentipawn = 20;

// Time: the planned time is stretched when the best move is in doubt, and cut when it is clear.
constexpr double kUnstableTime = 1.5;
constexpr double kStableTimeStep = 0.09;
constexpr int kStableIterations = 7;
constexpr double kEffortTimeBase = 1.9;
constexpr double kEffortTimeSlope = 1.3;
// A mate is taken as the shortest once the depth exceeds twice its length by this much.
constexpr int kMateConfirmationDepth = 8;

}  // namespace tabiya::parameters
