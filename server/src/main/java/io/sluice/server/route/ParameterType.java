package io.sluice.server.route;

/** The types that a route may declare for a parameter. */
public enum ParameterType {
    STRING,
    INTEGER,
    DECIMAL,
    DOUBLE,
    BOOLEAN,
    DATE,
    TIME,
    TIMESTAMP,
    UUID
}
