package io.sluice.cli.config;

/** A mention of a role, which must be one of those under {@code roles}. */
public record RoleName(String text) {}
