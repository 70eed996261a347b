package io.sluice.engine;

import io.sluice.model.batch.RowStream;
import io.sluice.model.type.Field;
import java.util.List;

/** A running SELECT. Whoever gets it closes its rows. No two columns have one name. */
public record SqlResult(List<Field> columns, RowStream rows) {}
