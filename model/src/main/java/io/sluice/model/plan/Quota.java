package io.sluice.model.plan;

import java.util.List;

/**
 * Says that only the first rows of each of some keys are wanted. An engine may then leave out all others, and give the
 * keys in any order. The plan has no groupings, skip or count, and only its first page is read.
 *
 * @param each for each key that is wanted, the plan's filter narrowed to it
 */
public record Quota(List<Scalar> keys, List<Condition> each, int rows) {}
