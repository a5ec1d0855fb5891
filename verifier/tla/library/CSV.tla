---- MODULE CSV ----
CSVWrite(template, values, file) == Refused
CSVWriteRecord(record, separator, header, file) == Refused
CSVRead(columns, separator, file) == Refused
CSVRecords(file) == Refused
====
