// A card brings the lanes that parted at a branch together again at its nearest
// post-dominator: the first instruction on every way from there to the exit.
// Running whatever is deepest in the tree of post-dominators has that effect.
#include "program.h"

namespace standin {
namespace {

using Graph = std::vector<std::vector<int>>;

// The last instruction stands for every exit.
Graph successors_in(const Kernel& kernel) {
  Graph successors(kernel.code.size());
  for (size_t at = 0; at + 1 < kernel.code.size(); at++) {
    const Instruction& in = kernel.code[at];
    bool leaves = in.flow == Flow::kBranch || in.flow == Flow::kExit;
    if (leaves) successors[at].push_back(in.flow == Flow::kBranch ? in.offset : kernel.code.size() - 1);
    if (!leaves || in.guarded) successors[at].push_back(at + 1);
  }
  return successors;
}

// from_exit lists the instructions that lead to the exit, each after one of its successors.
std::vector<int> from_exit(Graph predecessors) {
  std::vector<int> finished, trail = {int(predecessors.size()) - 1};
  std::vector<bool> seen(predecessors.size());
  while (!trail.empty()) {
    std::vector<int>& untried = predecessors[trail.back()];
    if (untried.empty()) {
      finished.push_back(trail.back()), trail.pop_back();
      continue;
    }
    if (!seen[untried.back()]) seen[untried.back()] = true, trail.push_back(untried.back());
    untried.pop_back();
  }
  return {finished.rbegin(), finished.rend()};
}

// post_dominators is the iteration of Cooper, Harvey and Kennedy (2001), on the reversed graph.
std::vector<int> post_dominators(const Graph& successors, const std::vector<int>& order) {
  std::vector<int> nearest(successors.size(), -1), place(successors.size());
  for (size_t i = 0; i < order.size(); i++) place[order[i]] = i;
  nearest[order[0]] = order[0];
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 1; i < order.size(); i++) {
      int common = -1;
      for (int other : successors[order[i]]) {
        if (nearest[other] < 0) continue;
        while (common >= 0 && common != other) place[common] > place[other] ? common = nearest[common] : other = nearest[other];
        common = other;
      }
      changed |= nearest[order[i]] != common;
      nearest[order[i]] = common;
    }
  }
  return nearest;
}

}  // namespace

void rank_instructions(Kernel& kernel) {
  Graph successors = successors_in(kernel), predecessors(successors.size());
  for (size_t at = 0; at < successors.size(); at++) {
    for (int next : successors[at]) predecessors[next].push_back(at);
  }
  std::vector<int> order = from_exit(predecessors), nearest = post_dominators(successors, order);
  // Straight code has one depth, so that a path runs through it undisturbed.
  std::vector<int64_t> depth(successors.size());
  for (int at : order) depth[at] = depth[nearest[at]] + (nearest[at] != at + 1 || predecessors[at + 1].size() > 1);
  for (size_t at = 0; at < depth.size(); at++) kernel.code[at].rank = at - (depth[at] << 32);
}

}  // namespace standin
