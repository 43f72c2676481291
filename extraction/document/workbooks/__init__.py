"""Reading XLSX and XLS files: attached lists, lists of URLs and edited exports alike."""
