package invoiceaggregator.ingest;

import invoiceaggregator.store.StagingTable;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Iterator;
import org.apache.camel.Exchange;
import org.apache.camel.component.sql.RowMapperFactory;
import org.apache.camel.component.sql.SqlPrepareStatementStrategy;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** Has camel-sql ask the staging table for the rest of its query, and for how to read a row. */
record StagingQuery(StagingTable table) implements SqlPrepareStatementStrategy, RowMapperFactory {
  @Override
  public String prepareQuery(String select, boolean named, Exchange exchange) {
    return table.query(select);
  }

  @Override
  public Iterator<?> createPopulateIterator(
      String select, String query, int parameters, Exchange exchange, @Nullable Object body) {
    return Collections.emptyIterator();
  }

  @Override
  public void populateStatement(PreparedStatement query, Iterator<?> none, int parameters)
      throws SQLException {
    table.bind(query);
  }

  @Override
  public RowMapper<?> newColumnRowMapper() {
    return table.rowMapper();
  }

  @Override
  public RowMapper<?> newBeanRowMapper(Class<?> type) {
    return table.rowMapper();
  }
}
