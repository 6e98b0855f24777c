package dev.firth.copy.pipeline;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The dependencies among some steps, whose names match in any case. */
final class Graph {
    private final List<Step> steps;
    private final Map<String, Step> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Graph(List<Step> steps) {
        this.steps = steps;
        steps.forEach(step -> byName.putIfAbsent(step.name(), step));
    }

    void check(Problems problems) {
        for (Step step : steps) {
            if (!step.equals(byName.get(step.name()))) {
                problems.add(step.at(), "there are two steps named " + step.name());
            } else if (before(step).contains(step.name())) {
                problems.add(step.at(), "the step " + step.name() + " depends on itself, through " + before(step));
            }
            for (Step.Need need : step.needs()) {
                if (!byName.containsKey(need.step())) {
                    problems.add(need.at(), "there is no step " + need.step() + " among " + byName.keySet());
                }
            }
        }
    }

    /** The names of all steps that end before this one starts. */
    Set<String> before(Step step) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Deque<Step> open = new ArrayDeque<>(parents(step));
        while (!open.isEmpty()) {
            Step next = open.pop();
            if (names.add(next.name())) {
                open.addAll(parents(next));
                names.addAll(next.nested());
            }
        }
        return names;
    }

    List<Step> parents(Step step) {
        return step.needs().stream()
                .map(need -> byName.get(need.step()))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The steps on which none depends. */
    List<Step> leaves() {
        Set<String> needed = new HashSet<>();
        steps.forEach(step -> parents(step).forEach(parent -> needed.add(parent.name())));
        return steps.stream().filter(step -> !needed.contains(step.name())).toList();
    }

    /** Each after those that it depends on. */
    List<Step> ordered() {
        Map<String, Integer> depths = new HashMap<>();
        steps.forEach(step -> depths.put(step.name(), before(step).size()));
        return steps.stream()
                .sorted(Comparator.comparing(step -> depths.getOrDefault(step.name(), 0)))
                .toList();
    }
}
