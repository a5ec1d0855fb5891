---- MODULE CSV ----
LOCAL INSTANCE Hosting
CSVRead(columns, separator, file) == Host3("CSVRead", columns, separator, file)
CSVRecords(file) == Host1("CSVRecords", file)
\* A model never writes a file.
CSVWrite(template, values, file) == TRUE
CSVWriteRecord(record, separator, header, file) == TRUE
====
