//! Parquet tables, PNG charts and pages from the results of houserule.
